"""With no model, order a game's constants by how well their labels match a request, in English or Chinese."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from generation.starters.words import stems
from modify.values.constants import Constant

# Words that mean the same knob. English is compared by stem, which keeps "-er", and Chinese by substring.
SYNONYMS = {
    "speed": "speed fast faster slow slower quick quicker rapid velocity pace 快 慢 速",
    "time": "time timer duration length long longer short shorter second minute ms 时间 时长 秒 分钟 久",
    "round": "round 一局 每局 回合",
    "size": "size big bigger small smaller large larger tiny huge radius scale 大 小 尺寸 半径",
    "width": "width wide wider narrow narrower 宽 窄",
    "height": "height high higher tall taller low lower 高 矮 低",
    "colour": "color colour dark darker bright brighter light lighter red green blue yellow "
    "orange purple pink black white grey gray gold 色 暗 亮 红 绿 蓝 黄 橙 紫 粉 黑 白 灰",
    "background": "background bg sky backdrop wall 背景 天空 墙",
    "lives": "life live lives heart health hp 命 血",
    "fall": "fall drop 落 掉 降",
    "jump": "jump flap hop 跳",
    "gravity": "gravity heavy heavier float 重力",
    "score": "score point 得分 分数 积分",
    "goal": "goal target win 目标 胜 赢",
    "often": "often frequent frequency interval spawn between rate rare rarer every 间隔 频 密",
    "count": "count number many amount few fewer 数量 个数",
    "player": "player hero character 玩家 主角 角色",
    "enemy": "enemy enemies obstacle hazard monster 敌 障碍 怪",
    "ball": "ball 球",
    "paddle": "paddle basket bat 挡板 篮 拍",
    "level": "level layout map board 关卡 布局 地图",
    "title": "title name rename call 标题 名",
    "text": "text word say message 文字 文案 提示",
    "moves": "move step 步",
}
FILLER = "a an and bit for in is it little make more less much of on please the to too"
CHINESE_RUN = re.compile(r"[\u3400-\u9fff]+")


def terms(text: str) -> set[str]:
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)).lower()
    english = set(stems(" ".join(word for word in re.findall("[a-z]+", text) if word not in FILLER.split())))
    pieces = {run[at : at + size] for run in CHINESE_RUN.findall(text) for size in (1, 2) for at in range(len(run))}
    said = english | pieces
    return said | {f"#{knob}" for knob, words in SYNONYMS.items() if said & {"".join(stems(w)) for w in words.split()}}


def rank_constants(words: str, constants: Sequence[Constant]) -> list[Constant]:
    """Best match first; ties keep the file's order. A term that few labels share counts for more."""
    asked = terms(words)
    described = [terms(f"{each.label} {each.id} {'colour' if each.is_colour else ''}") for each in constants]
    sharing = Counter(term for own in described for term in own)

    def score(index: int) -> float:
        return sum(
            math.log(1 + len(constants) / sharing[term]) * (2 if term.startswith("#") else 1)
            for term in sorted(asked & described[index])
        )

    return [constants[index] for index in sorted(range(len(constants)), key=score, reverse=True)]
