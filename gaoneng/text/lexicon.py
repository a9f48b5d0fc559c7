"""What viewers' stock phrases mean, in folded spelling. The list is model-written.

Phrases are separated by white space. In a phrase, _ is a space, ^ the start of the comment and
$ its end. A phrase has at most five tokens, ^ and $ included.
"""

PHRASES = {
    "laughter": """
        哈哈 ^哈$ 233 2233 hh ww ^w$ 笑死 笑尿 笑抽 笑喷 笑哭 笑出 笑疯 笑炸 笑到 笑翻 笑得 笑岔
        笑cry 笑成 好笑 搞笑 爆笑 太逗 逗死 噗 喷了 肚子疼 肚子痛 ^草$ ^草草 草生 大草 ^艹$ 绷不住
        蚌埠 乐死 ^乐$ xswl 红红火火 喜感 笑点 xd xdd lol lool lul luul lulw lmao lmaoo lmfao rofl
        haha hahaha hahah ahaha hahahaha hahahah ahahaha hahaa kek kekw omegalul icant 4head
        elegiggle jajaja kk xaxa xaxaxa 😂 🤣 😆 💀 \u110f\u110f ワロタ 笑う
    """,
    "awe": """
        66 ^6$ 77 88 牛逼 牛b 牛批 牛啊 好牛 太牛 nb 厉害 好强 太强 超强 好帅 太帅 帅炸 帅爆 帅呆
        帅哭 真帅 超帅 ^帅$ 霸气 好美 很美 很帅 ^美$ 太美 美哭 美炸 美爆 惊艳 漂亮 好听 绝了 太神
        神了 封神 好屌 屌爆 太屌 好猛 太猛 好燃 燃起 燃爆 震撼 鸡皮 精彩 完美 好棒 太棒 天籁 好赞
        鼓掌 膜拜 跪了 演技 无敌 起飞 干得好 pogchamp pog poggers pogu pogchampion kreygasm wow
        woow wp nice insane amazing god clean sick clutch outplayed beast legend holy damn ez clap
        hype goat vac rampage penta pentakill cleaan 🔥 👏 すごい すげ かっこ 神回
    """,
    "tears": """
        哭了 ^哭$ 哭哭 想哭 看哭 听哭 哭死 哭成 大哭 哭瞎 爆哭 要哭 泪目 泪奔 泪崩 眼泪 流泪 泪点
        泪流 催泪 飙泪 感动 感人 心疼 心酸 心碎 心痛 难过 难受 好虐 虐心 太虐 可怜 呜呜 破防
        鼻子酸 辛酸 悲伤 qaq qq tat t_t biblethump feelsbadman sadge pepehands crying rip 😭 😢 泣
        \u1172\u1172 o7 🫡
    """,
    "shock": """
        卧槽 我操 我艹 我草 我擦 我靠 我去 握草 wc woc 哇 妈呀 天哪 天啊 天呐 我的天 我的妈 吓死
        吓我 吓尿 吓到 吓哭 吓人 可怕 恐怖 惊呆 震惊 啊啊 什么鬼 啊这 离谱 不要啊
        猝不及防 辣眼 我的眼 瞎了 好痛 好疼 蛋疼 尼玛 靠北 靠杯 傻眼 三小 好扯 太扯 !! wtf omg
        omfg ^what$ whaat wat wut woah whoa oh ohh ooh noo notlikethis wutface monkas monkaw
        failfish jesus no_way wait_what 😱 😮 ええ
    """,
    "disbelief": "^啊? ^? ??",
    "fondness": """
        可爱 好萌 萌萌 萌死 萌哭 太萌 好甜 甜死 狗粮 在一起 awsl 好暖 温柔 爱了 宠溺 少女心 表白
        幸福 浪漫 cute aww <3 ayaya ❤ 😍 かわいい
    """,
    "acclaim": """
        这段 这一段 这里 这一幕 这幕 这个镜头 这镜头 经典 名场面 截图 壁纸 表情包 出处 万恶之源
        封面 细节 再看 重看 倒回 回放 反复 每次看 每次都 百看 最喜欢 最爱 印象 高潮 合影 名句 台词
        这句 眼神 神曲 空降成功 精华 切片 剪辑 已录 clip clipped replay highlight that_was
        the_play plays reddit
    """,
    "warning": """
        高能 前方 预警 护体 要来了 注意 非战斗 准备好 开始了 来了来了 护眼 战歌 here_it here_we
        incoming inb4 wait_for
    """,
    "greeting": """
        打卡 签到 报到 报道 前排 ^第一 沙发 晚上好 早上好 下午好 中午好 大家好 你好 早安 午安
        安安 晚好 ^早$ ^早啊 开播 开台 辛苦了 完结 撒花 感谢up 谢谢up
        二刷 三刷 n刷 周目 有人吗 有人么 有人在 一个人 多少人 人在看 几个人 你们好 新年快乐
        生日快乐 考古 ^来了$ 来啦 刚来 来晚 慕名 过来的 观光团 2014 2015 2016 2017 2018 2019 2020
        2021 2022 2023 2024 2025 2026 2027 ^hi ^hello ^hey ^yo$ ^sup heyguys vohiyo konchai
        good_morning 主播好 welcome ^first$ 👋 こんにちは こんばんは おはよ うぽつ 初见
    """,
    # In a stream, viewers are arriving or it is back after a break. In a film, a scene is coming.
    "arrival": "^来了来了 ^来了! 回来了 ^有了",
    "goodbye": """
        晚安 下播 关台 拜拜 再见 掰掰 白白$ 明天见 后天见 下次见 才八点 才8点 好梦 早点睡 早点休息
        bye byee byebye cya goodbye goodnight good_night ^gn gnight sleep_well rest_well
        see_you see_ya for_the_stream for_stream for_streaming otsu おつ おやすみ またね
    """,
    # Clapping after a song, but bye-bye at the end of a stream.
    "applause": "88",
    "thanks": "^谢谢 ^感谢 ^多谢 ^蟹蟹 谢老板 老板大气 老板糊涂 xxlb",
    "raid": "raid raiders raider raided raiding 查房 突袭团",
    "lottery": "抽奖 黑幕 中奖 抽我 抽中我 口令 分母 天选 giveaway raffle",
    "ballot": """
        ^0$ ^00$ ^1$ ^11$ ^2$ ^22$ ^3$ ^33$ ^4$ ^44$ ^9$ ^99$ ^+1$ ^a$ ^b$ ^c$ ^有$ ^没有$ ^要$
        ^不要$ ^想$ ^不想$ ^能$ ^不能$ ^好$ ^不好$ ^可以$ ^过$ ^过过$ ^过了 ^不过$ ^在$ ^在的$ ^左$
        ^右$ ^左边$ ^右边$ ^中间$ ^left$ ^right$
    """,
    # Alone these are cheers or sobs. Among ballots they are ballots too.
    "digit": "^5$ ^55$ ^6$ ^66$ ^7$ ^77$ ^8$ ^88$",
    "chant": "干杯 哔哩哔哩 梦开始的 镇站之宝 每日一遍 每天亿遍",
    "credits": """
        画师 原唱 翻唱 作者 作词 作曲 编曲 声优 男声 女声 唱的是 是谁唱 抄袭 盗用 盗图 授权 署名
        credit credits stolen plagiarism
    """,
    "dispute": "不是 明明 才是 并非 搞错 别乱 not actually wrong",
    "argument": """
        前面的 前面说 前面那 楼上 那个说 说的那 傻逼 sb 智障 脑残 小学生 闭嘴 素质 喷子 剧透 屏蔽
        举报 别吵 吵什么 吵架 撕逼 别刷 刷屏 ky 够了 圣母 三观 有病 恶心 滚 不爱看 不喜欢 地域
        政治 历史 文革 社会 中国 美国 日本 其实 因为 所以 但是 如果 认为 根本 难道 @ stfu idiot
        retard retarded trash kys because actually people think anyone
    """,
    "boredom": """
        无聊 好困 卡了 好卡 卡顿 没声音 声音 黑屏 字幕 画质 不同步 缓冲 广告 快进 跳过 国语 粤语
        配音 删减 residentsleeper zz boring lag lagging pause muted mute ads refresh ^f$ ^f5 song
    """,
    "outage": """
        ^卡了 又卡了 好卡 卡住了 卡顿 ^断了 又断了 断网 掉线 断流 推流 网线 电信 网络 网炸 黑屏
        没声音 没画面 刷新 ppt ^f5 buffering refresh lagging stream_died stream_crashed
        stream_down dropped_frames
    """,
    "recovery": "^好了 ^有了 ^活了 ^回来了 ^来了来了 ^恢复 ^back$ we're_back we_back",
    # A question or advice to the streamer, which is not about what has just happened.
    "aside": """
        请问 是什么 是啥 啥游戏 什么游戏 什么时候 有没有 能不能 可不可以 怎么样 多少 记得 试试 建议
        概率 技能 属性 效果 版本 新人 萌新 问号 没看懂 ^有的 ^是的 ^对的 吗$ 么$ 吗? 可以 需要 推荐
        不如 比较 一般 如果 的话 想听 想看 求求 应该 可能 好像 感觉 大概 不知道 ^how ^when ^where
        ^what_is ^what's can_you do_you are_you you_should you_can maybe
    """,
    # The forms in which viewers joke about what has just happened.
    "remark": """
        是吧 还行 居然 竟然 原来 果然 这就是 这波 不愧 现场 现状 差点 直接 当场 真就 发言 警告 事故
        失败 成功 翻车 暴露 《 (指 草$ 艹$ 了!$ just_got really_said bro literally
    """,
    # Said at any moment of any stream, so they never name one.
    "catchphrase": """
        确实 真实 好家伙 好耶 可以 不愧是你 不愧是 下次一定 康康 帅死 世界名画 你再骂 你不对劲
        有内味 有一说一 梅开二度 再放送 噔噔咚 祈祷nia 血口喷人 人话 当个人 做个人 没了 完了 坏了
        好了 麻了 寄了 急了 就这 细说 开始了 来了 绝了 逆天 我超 舒服了 懂了 没事了 那没事 问题发言
        危险发言 企业级 永远的神 永远滴神 yyds 开幕雷击 节目效果 俺也一样 全都要 这辈子 什么情况
        没想到 不容易 还行 久等了 全部木大 这个我会 斯巴拉西 经典再现 我好了 有问题 不对劲 不好说
        真不错 有点东西 hso kimo tql kksk qs gkd lets_go lets_goo let's_go come_on gg yes yeah yep
        yup nope okay ok true based bruh huge naisu fucking goo so_close good_job well_done oh_no
        uh_oh
    """,
    # The last two tell what kind of video it is.
    "film": """
        电影 这部 这片 本片 导演 演员 剧情 剧透 前方 前面的 前面说 前面那 字幕 进度条 空降 二刷
        三刷 周目 up主 ^up 视频 这集 下集 一集 片头 片尾 男主 女主 主角 原著 小时候 当年 暂停 三连
        投币 这段 2016 movie film episode actor うぽつ うp 動画 动画 ここ好
    """,
    "live": """
        主播 直播 开播 下播 开台 关台 实况 房管 舰长 上舰 老板 晚上好 晚好 晚安 安安 今天 今晚
        明天 刚刚 刚才 刚来 聊天室 斗内 订阅 @ stream streamer streaming chat mods twitch today
        tonight kappa lul pog pogchamp kekw 4head gg 配信 わこつ 枠 こんばんは 初见
    """,
}
