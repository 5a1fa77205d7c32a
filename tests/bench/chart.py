"""A bar chart of ratios, as SVG."""

import math
from collections.abc import Mapping
from html import escape

COLORS = ["#1f6fb2", "#7fb3dc", "#d9822b"]
WIDTH, LEFT, RIGHT, BAR = 720, 130, 60, 14


def ratio_chart(title: str, groups: Mapping[str, Mapping[str, float]]) -> str:
    """A group of bars for each key, on a logarithmic scale. Bars start at 1x."""
    values = [value for bars in groups.values() for value in bars.values()]
    low = min(-1, math.floor(math.log2(min(values))))
    high = max(1, math.ceil(math.log2(max(values))))
    series = list(next(iter(groups.values())))
    top, pitch = 60, BAR * (len(series) + 1)
    bottom = top + pitch * len(groups)

    def x_of(value: float) -> float:
        return round(LEFT + (math.log2(value) - low) / (high - low) * (WIDTH - LEFT - RIGHT), 1)

    def text(x: float, y: float, words: str, anchor: str = "start") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'

    def box(x: float, y: float, width: float, height: float, color: str) -> str:
        return f'<rect x="{x}" y="{y}" width="{width:.1f}" height="{height}" fill="{color}"/>'

    parts = [box(0, 0, WIDTH, bottom + 24, "white"), text(10, 20, title)]
    for index, name in enumerate(series):
        left = LEFT + 170 * index
        parts += [box(left, 32, 10, 10, COLORS[index]), text(left + 14, 41, name)]
    for power in range(low, high + 1):
        x = x_of(2**power)
        parts.append(box(x, top - 6, 1, bottom - top, "#444" if power == 0 else "#ddd"))
        parts.append(text(x, bottom + 10, f"{2**power:g}x", "middle"))
    for row, (label, bars) in enumerate(groups.items()):
        y = top + row * pitch
        parts.append(text(LEFT - 10, y + BAR * len(series) / 2 + 4, label, "end"))
        for index, value in enumerate(bars.values()):
            begin, end = sorted([x_of(1), x_of(value)])
            parts.append(box(begin, y + index * BAR, end - begin, BAR - 2, COLORS[index]))
            parts.append(text(end + 4, y + index * BAR + 10, f"{value:.2f}x"))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 24}" '
        f'width="{WIDTH}" font-family="sans-serif" font-size="12">\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )
