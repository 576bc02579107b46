# What the words of an idea mean to the no-model fill. Lists are split at spaces; _ joins a phrase.
# English is matched by stem, so one form of a word is enough unless it is irregular.

# For each starter: its names, the actions that only it offers, actions that fit if the idea also names something to
# draw, hints that only make it the nearest, and the features that it has.
starters:
  catcher:
    title: [Catch, 接接乐]
    name: catcher 接接乐
    action: catch caught 接住 接到 接取 接着 接落 接掉 去接 来接 在接 接天
    loose: collect gather fall drop rain feed eat 接 收集 捡 掉落 掉下 落下 下落 掉 吃 喂 采 抢
    hint: basket fishing farm harvest 钓 农场
  clicker:
    title: [Pop, 点点乐]
    name: clicker whack_a_mole whac_a_mole 打地鼠 点点乐
    action: whack pop swat squash poke 戳 拍打 点破 扎破 敲
    loose: tap click touch smash burst pick 点击 点 拍 摘 抓 捉 捕捉 砸
    hint: reaction reflex slice cut hit 反应 切 手速
  dodge:
    title: [Dodge, 躲躲乐]
    name: dodger
    action: dodge evade swerve weave 躲避 闪避 躲闪 闪躲 躲
    loose: avoid survive steer 避开 躲开 绕开 绕过 避免
    hint: race drive traffic ski escape 开车 驾驶 赛车 滑雪 生存 逃
  runner:
    title: [Dash, 快跑]
    name: runner parkour 跑酷
    action: jump_over hop_over leap hurdle 跳过 跨过 跃过 跨栏 跨越
    loose: run jump hop sprint dash gallop 跑 跳
    hint: adventure climb skate 冒险 爬
  match:
    title: [Pairs, 翻翻乐]
    name: memory concentration 记忆 翻牌 翻翻乐
    action: pair flip_card matching_card match_card 配对 翻开 成对
    loose: match flip 翻 相同
    hint: card board think 卡片 牌
  flappy:
    title: [Flight, 飞飞乐]
    name: flappy 像素鸟
    action: flap fly_through fly_between swim_through swim_between 飞过 飞越 扇动 拍打翅膀 振翅 游过
    loose: fly float swim glide soar pipe gap 飞 穿过 穿越 水管 管道 缝隙
    hint: flight wing 翅膀
  breakout:
    title: [Bounce, 打砖块]
    name: breakout arkanoid brick_breaker 打砖块
    action: paddle break_brick smash_brick break_block 挡板 砖块
    loose: bounce brick 反弹 弹球
    hint: pong pinball tennis ball 乒乓 弹珠
  shooter:
    title: [Blast, 大作战]
    name: shooter space_invader 飞机大战 打飞机
    action: shoot blast zap fire_at gun_down 射击 击落 射 开火 开炮 击退
    loose: defend destroy turret cannon 消灭 击毁 打 炮 保卫
    hint: fight battle war attack 战斗 战争 攻击 大战
  slingshot:
    title: [Toss, 弹弹乐]
    name: slingshot catapult angry_bird shoot_hoop 弹弓 投篮 投石 愤怒的小鸟
    action: throw toss fling hurl lob sling 投掷 丢 扔 抛 弹射 投
    loose: launch archery kick 射箭 踢
    hint: golf dart aim basketball football soccer 高尔夫 飞镖 瞄准
  snake:
    title: [Feast, 贪吃蛇]
    name: snake_game classic_snake 贪吃蛇 贪食蛇
    action: grow_longer get_longer 变长 越吃越长 越来越长
    loose: snake slither 蛇
    hint: grid grow 格子
  quiz:
    title: [Quiz, 小问答]
    name: quiz trivia question flashcard 答题 问答 测验 选择题 抢答 题目
    action: multiple_choice 知识竞赛
    loose: exam 考试
    hint: learn classroom lesson 课堂 学习
    has: untimed no_timer no_clock no_time_limit landscape wide_screen classroom 不限时 不计时 没有时间限制 横屏 宽屏 课堂
  puzzle:
    title: [Push, 推箱子]
    name: sokoban 推箱子
    action: push_box push_crate push_block level_puzzle 关卡解谜
    loose: push 推
    hint: puzzle 益智 解谜
    has: >-
      undo restart level_select unlock star save remember_my save_my save_progress saved_game untimed no_timer
      选关 撤销 悔棋 重来 解锁 星级 存档 保存 记住我 进度 不限时
  defence:
    title: [Defence, 塔防]
    name: tower_defense tower_defence 塔防
    action: build_tower place_tower 建塔 造塔 防御塔
    loose: fortify 防守
    hint: strategy 策略
    has: >-
      upgrade shop buy coin wave level_select remember_my save_progress
      升级 商店 购买 金币 选关 存档 保存 记住我 进度
  merge:
    title: [Merge, 合成]
    name: suika watermelon_game 合成大西瓜
    action: merge 合成 合并
    loose: combine fuse 融合
    hint: physics jar 物理
    has: physics endless 物理 无尽
  duel:
    title: [Duel, 对决]
    name: air_hockey table_hockey 冰球 气垫球
    action: two_player_game 2_player_game two_player_duel for_two 双人游戏 双人对战 同屏
    loose: hockey 射门
    hint: duel two_player versus 双人 对决
    has: two_player 2_player multiplayer one_screen same_screen 双人 两人 同屏

# Kinds of game that no starter is, whatever else the idea says, under the starter that is nearest.
others:
  match: >-
    chess checkers sudoku tetris solitaire poker blackjack mahjong minesweeper crossword wordle word_game hangman
    jigsaw sliding_puzzle tic_tac_toe gomoku connect_four match_3 match_three candy_crush three_in_a_row
    deck_building deckbuilder turn_based escape_room mystery detective word visual_novel sort
    棋 数独 俄罗斯方块 扑克 斗地主 麻将 扫雷 填字 猜谜 猜词 成语 拼图 华容道 三消 消消乐 连连看 回合制 密室 推理 分类 找不同 找茬
  clicker: >-
    rhythm piano_tile typing simulator simulation tycoon idle_game city_builder manage cooking_game dress_up
    fruit_ninja drag_and_drop draw stack 节奏 音游 打字 模拟 经营 养成 换装 做菜 拖拽 画画 绘画 画线 切水果 堆叠 叠高
  runner: platformer platform rpg roguelike dungeon open_world doodle_jump 平台 角色扮演 地牢 开放世界 跳一跳
  shooter: >-
    fighting_game first_person fps battle_royale 3d 格斗 第一人称
  duel: multiplayer online 多人 联机
  merge: "2048"
  snake: maze pac_man pacman frogger cross_the_road 迷宫 吃豆 一笔画 过马路
  breakout: billiard snooker 台球 桌球
  dodge: parking_game 停车

# The things named after one of these words play that part. What is named just before a word for falling is no hero.
parts:
  hero: feed 喂
  hazard: >-
    against 抵御 抵挡 对抗 avoid dodge evade beware escape flee over past away watch_out_for jump_over hop_over
    躲 躲避 躲开 闪避 避开 绕开 绕过 避免 小心 跳过 跨过 跃过
  negation: not never don_t without 别 不要 不能
  item: catch collect gather grab eat pick get 接 接住 收集 捡 吃 拿 摘 采 抢
  tool: with using 用
  aim: at into onto 向 朝 进 打 砸 击中 命中
  falls: fall rain 掉 落 雨 掉落 掉下 落下 下落
  place: in_a in_the on_a on_the under_the across_the 在

# Features that few starters have, or none. A clause that names one that its starter lacks is left out.
lacking: >-
  upgrade shop buy unlock skin power_up powerup boss leaderboard online multiplayer two_player level_editor level_select undo
  checkpoint achievement inventory story remember_my save_my save_progress saved_game
  升级 商店 购买 解锁 皮肤 道具 首领 排行榜 多人 双人 联机 编辑器 选关 撤销 悔棋 成就 背包 剧情 存档 保存 记住我 进度

difficulties:
  easy: easy slow gentle relax kid toddler 简单 轻松 慢 儿童 休闲
  hard: hard difficult fast hardcore frantic 困难 很难 高难度 快速 极速 很快

looks:
  paper: papercut paper_cut cut_paper paper_style paper_look origami collage 剪纸 纸艺 折纸 手账
  neon: neon cyberpunk synthwave 霓虹 赛博
  pixel: pixel retro 8_bit 像素风 像素 复古
  candy: cute kawaii pastel candy_style candy_look 可爱 糖果色 糖果风
  ink: ink watercolor watercolour calligraphy 水墨 国风 古风 中国风
  chalkboard: chalk chalkboard blackboard 黑板 粉笔
  comic: comic cartoon manga pop_art 漫画 卡通

# Words that choose a theme, then who lives there: a hero, a prize, a hazard and more.
themes:
  meadow: [meadow field farm garden park grass orchard 草地 草原 农场 花园 公园 果园 田野, 🐰🍓🪨🐝🦋🌻🐞🐑🐥🍎]
  forest: [forest woods jungle swamp pond 森林 丛林 树林 竹林 池塘, 🦊🍄🪵🐿️🦉🐻🐒🐼🐸🦔]
  ocean: [ocean sea underwater submarine reef river lake 海 大海 海底 海洋 水下 河 湖, 🐠💎🦈🐙🦀🐬🐋🐢🐡🐟]
  space: [space galaxy orbit cosmic universe mars 太空 宇宙 星际 星空 火星 月球, 🚀⭐☄️👽🛸🪐🌙🛰️👾🧑‍🚀]
  night: [night halloween spooky haunted graveyard dark 夜 万圣节 黑暗 墓地, 🧙🍬💀👻🎃🦇🧟🧛🕷️🐉]
  desert: [desert sand egypt canyon beach prehistoric 沙漠 沙滩 埃及 西部, 🐪🪙🌵🦂🦖🦕🦎🤠🦁🦘]
  snow: [snow winter arctic christmas frozen ski 雪 冬 北极 南极 圣诞 滑雪, 🐧🎁🧊⛄🎅🦌❄️🦭⛷️🐻‍❄️]
  candy: [candyland sweet dessert bakery party birthday 糖果 甜品 派对 生日, 🦄🍩🌶️🍭🧁🍪🍰🍫🍦🎈]
  city: [city street town road traffic rooftop highway race 城市 街 马路 公路 屋顶, 🚗🪙🚧🚕🚌🏎️🚲🥷🤖🦸]
  festival: [new_year spring_festival mid_autumn chinese 春节 新年 过年 中秋 元宵, 🐲🧧🧨🏮🥟🥮🍊🐯🪁🥁]

# Kinds of thing, for a memory game's faces; elsewhere the first stands for all.
groups:
  🍎🍌🍇🍉🍓🍍🍒🍑🍋🥝: fruit 水果 果子
  🐶🐱🐼🦊🐸🐵🦁🐷🐰🐨: animal pet zoo creature 动物 宠物
  🥕🥦🌽🍅🍆🥔🥒🧅🌶️🍄: vegetable veggie 蔬菜
  🍔🍕🍣🌮🍟🥟🍜🌭🥐🍙: food snack 食物 美食 零食
  🚕🚌🚒🚜🚂🚁⛵🚲✈️🚀: vehicle traffic 车辆 交通工具
  🌸🌻🌹🌷🌼🌺🍀🌵🍁🌴: flower plant 花 植物
  ⚽🏀🏈⚾🎾🏐🎱🏓🥊🎳: ball sport 球 运动
  🐛🐞🐝🦋🐜🦗🕷️🐌🦟🪲: insect 虫 昆虫
  🎸🎹🥁🎺🎷🎻🪕🪗🎤🔔: instrument 乐器

# Everyday words that the emoji library's names lack, or would give a worse picture.
things:
  🐈: kitten kitty
  🐕: puppy doggy pup corgi shiba 犬 柯基
  🐇: bunny hare 兔
  🐒: ape 猴 孙悟空
  🐁: mice 鼠
  🐹: whack_a_mole whac_a_mole 打地鼠 mole gopher groundhog 地鼠 鼹鼠
  🐿️: squirrel
  🐄: 牛
  🐑: lamb 羊
  🐅: 虎
  🦁: 狮
  🦊: 狐
  🐺: wolves
  🦛: hippo
  🦏: rhino
  🐊: alligator
  🥏: frisbee
  🐸: toad 蛙
  🦆: duckling 鸭
  🦢: goose geese 鹅
  🐔: hen
  🐤: chick
  🐦: sparrow crow pigeon seagull 麻雀 乌鸦 燕子
  🐢: tortoise 海龟
  🐋: 鲸
  🐠: goldfish clownfish koi 金鱼 锦鲤
  🪼: jellyfish 水母
  🦑: 鱿鱼
  🐛: caterpillar
  🐞: ladybird ladybug
  ✨: firefly 萤火虫
  🦖: dinosaur dino 恐龙
  🐻‍❄️: polar_bear 北极熊
  🧑‍🚀: astronaut spaceman 宇航员 航天员
  🧑‍🍳: chef 厨师
  🧑‍🌾: farmer 农夫 农民
  🧑‍🚒: firefighter fireman 消防员
  🏴‍☠️: pirate 海盗 海盗船
  🧜‍♀️: mermaid 美人鱼
  🧙: wizard witch 巫师 女巫 魔法师
  🤺: knight warrior samurai 骑士 勇士 武士
  🎅: santa
  🦌: reindeer
  🤠: cowboy 牛仔
  🤡: clown 小丑
  🧒: 小孩 孩子
  👵: grandma granny 奶奶
  👻: 幽灵
  💀: skeleton 骷髅
  👾: monster enemy invader 怪物 怪兽 敌人
  🦠: virus germ bacteria 病毒
  🚀: spaceship spacecraft starship missile 飞船 导弹
  ✈️: plane jet 飞机大战 战机 敌机
  🛸: ufo
  ☄️: meteor asteroid meteorite 陨石 小行星
  🪐: planet 行星 星球
  🌍: earth 地球
  🪦: tombstone gravestone
  🛵: scooter
  🚲: 骑车 单车
  🍓: berry
  🌙: moon 月亮
  ⭐: 星
  🚗: 车
  🏎️: race_car
  ⛵: boat 小船
  🪨: stone boulder 石头 石 落石
  🪵: log
  🌳: tree 树
  🍁: leaf leaves 树叶 叶子
  🌵: cacti
  🎋: bamboo 竹子
  🌰: acorn nut 橡果 松果 坚果
  🍎: 苹果
  🍊: orange 橙子
  🍑: 桃子
  🍅: 番茄
  🥕: 萝卜
  🌶️: chili chilli 辣椒
  🎃: pumpkin 南瓜
  🧀: 奶酪
  🍩: donut
  🍔: burger
  🌭: hotdog
  🍰: 蛋糕
  🍦: ice_cream 冰激凌 雪糕
  🍫: chocolate
  🍬: 糖果
  🍯: honey
  🥛: milk 牛奶
  🍜: noodle
  🥚: 鸡蛋
  🥮: mooncake
  🪙: gold 金币 元宝
  💰: money cash treasure 钱 宝藏
  💎: diamond jewel crystal pearl 钻石 水晶 珍珠
  🎁: present
  ❤️: heart 爱心
  🫧: bubble 泡泡 气泡
  💧: raindrop 雨滴 雨点
  ⚡: lightning laser 闪电 激光
  🔥: flame fireball lava 火 火球
  🧊: icicle iceberg 冰山 冰锥
  ⚪: snowball 雪球
  ⛄: snowman snowmen
  🏮: lantern 灯笼
  🧨: 鞭炮
  📦: box crate 箱子
  🛢️: barrel
  🚧: obstacle fence hurdle 障碍 栅栏
  🧺: 篮子
  🎯: target 靶
  🏹: arrow 箭
  🗑️: trash garbage rubbish bin 垃圾

# Emoji names that are mostly used for something else.
ignored: >-
  up new free cool ok back end soon top on off one two three four five six seven eight nine ten zero hand point
  play game time watch link label family person mate seat record pick punch grin smile no yes go it a b o m x v
  hole cook camp bowl bank clap wave walk chain print post office information book_mark dash boom star2 shell fog
  派 兵 线 票 洞 乘 除 加 减 脚 腿 嘴 脑 笔 阴 结 匙 怒 汗 山 云 门 书 床 盐 日出 日落 下雨 下雪 夜晚 儿童 躲避 反应 信息 家庭 爆炸 开花
