"""Words that say nothing about a scene. Interjections are not among them: they are reactions."""

_CHINESE = """
的 了 是 在 和 与 及 或 也 都 就 还 又 才 很 太 更 最 挺 把 被 给 让 对 从 向 为 以 于 之 其 而 但
却 着 过 得 地 吗 呢 吧 啊 呀 啦 嘛 么 哦 喔 哟 呗 我 你 他 她 它 们 我们 你们 他们 她们 它们 自己
这 那 哪 个 些 这个 那个 这些 那些 这样 那样 这么 那么 这是 那是 一个 一下 一些 有 没 没有 不 不是
就是 还是 也是 都是 只是 可是 但是 而且 因为 所以 如果 虽然 然后 或者 已经 可以 会 要 能 去 来 到
说 上 下 里 中 等 跟 呐 啥 什么
"""
_ENGLISH = """
a an the and or but if so as of to in on at by for from with into about than then that this these
those there here is am are was were be been being do does did have has had i me my you your he him
his she her it its we us our they them their it's i'm that's will would can could just u ur im
"""

STOP_WORDS = frozenset((_CHINESE + _ENGLISH).split())
# Characters that name no thing and no deed, so that a comment of only these is no title.
FUNCTION_CHARACTERS = frozenset(
    "的了是在和也都就还又才很太更最挺把被给让之而但却着过得吗呢吧啊呀啦嘛么哦喔哟呗呐阿哈哇嗯诶欸"
    "我你他她它们俺这那哪个些样有没不无别可以会要能去来到说啥什怎咋谁真好对行一下点多想看做"
)
