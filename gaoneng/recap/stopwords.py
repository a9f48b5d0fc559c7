"""Stop words for recaps, and the words that describe how a scene is played."""

from gaoneng.text import stopwords

# Common in any English, and rare in the languages that share its alphabet.
_MARKERS = """
the and you that this with what have it it's i'm don't are of to not he she his her they your
"""
_ENGLISH = """
about above across after again against ago ah ahead ain't all almost along already alright also
always another any anybody anyone anything anyway aren't around ask asks away back bad because
before begins behind below beside best better between big bit both call came can't come comes
coming couldn't course didn't doesn't doing done don't down during each eh either else enough even
ever every everybody everyone everything far feel few finally find fine first four front fuck fuckin
fucking get gets getting give gives go goddamn goes going gone gonna good got gotta great guess guy
guys half haven't having he'd he'll hell hello hey hi herself himself hmm how huh i'd i'll i've
inside isn't itself keep kind knew know knows last least left less let like listen little long lot
made make makes making man many may maybe mean might mine miss more most mr mrs ms much must myself
near need never new next no nobody none nor not nothing now off oh ok okay old once one only onto
other others out outside over own people please pretty put puts quite rather real really right said
same say saying says second see seems seen sees shall she'd she'll shit should sir some somebody
someone something sometimes soon sorry still such sure take takes taking talk talking tell tells
thank thanks they'd they'll they're they've thing things think thinking though thought three through
time times together told too toward towards tries try trying two uh um under until up upon use used
very wait wanna want wanted wants wasn't way we'd we'll we're we've well went what whatever when
where whether which while who whole whom whose why within without won't wouldn't ya yeah yes yet
you'd you'll you're you've yours yourself
"""
# What every screenplay describes, whatever its story.
_STAGE = """
angle arm arms beat camera chair close closes continued continues cont'd cut day door doors end
enters exits eye eyes face feet floor glances grabs hand hands head heads hear hears hold holding
holds immediately laughs leans look looked looking looks moment move moves moving night nods open
opens pause picks pov pulls pushes quickly reaches room screen shakes shot side silence sit sits
sitting slowly small smile smiles sound stand standing stands stares staring starts steps stop stops
suddenly table throws turn turning turns view voice walk walking walks wall watches watching window
"""
# Stage business and scenery. A story may be about these, so they are not stop words.
_BUSINESS = """
comes crosses goes puts points rises wears wearing hangs sips drinks lights spits grins shrugs sighs
glares gazes gaze peers waves slides slips lifts sets drops rolls wipes rubs swings spins seated
hallway doorway corridor stairs desk counter shelf couch cigarette coffee cup glass tray shoulder
"""
# Mandarin, then written Cantonese; both in Simplified characters.
_CHINESE = """
知道 觉得 怎么 怎样 怎么样 为什么 现在 这里 那里 哪里 真的 不要 不会 不能 不用 不过 还有 这种
一样 一起 一定 一点 时候 东西 事情 应该 可能 其实 当然 没事 谢谢 对不起 是不是 有没有 出来 起来
过来 回来 看看 看到 告诉 大家 今天 先生 小姐 好好 只有 这些 真是 哎呀 你好 你们好 好了 好吧 等等
一直 刚才 以后 以前 以为 我哋 你哋 佢哋 我地 你地 佢地 唔系 唔好 唔该 唔使 唔知 唔会 唔到 唔得
乜嘢 咩事 咩话 点解 点样 而家 依家 呢个 呢度 呢啲 嗰个 嗰度 嗰啲 系咪 真系 就系 都系 梗系 即系
但系 净系 系呀 边个 边度 一齐 一阵 咁样 咁多 多谢 对唔住 好似 有冇 做乜 几多 今日 今次 先至 仲有
钟意 中意
"""
# Never topic words, though they may count elsewhere: cries, oaths, and ways to address someone.
_FILLER = """
ass asshole baby bastard bitch bullshit buddy bye christ damn damned dude god goddamn goddamned
goddammit dammit goodbye honey jesus motherfucker whoa wow yep nope
靓仔 靓女 大佬 大哥 小伙子 家伙 宝贝 样子 感觉 意思 问题 地方 时间 有点 不太 办法 关系 玩意 玩意儿
系边 喺边 喺度 系度
"""

FILLER = frozenset(_FILLER.split())
GESTURES = frozenset((_STAGE + _BUSINESS).split())
ENGLISH_MARKERS = frozenset(_MARKERS.split())
STOP_WORDS = stopwords.STOP_WORDS | frozenset((_ENGLISH + _STAGE + _CHINESE).split())
