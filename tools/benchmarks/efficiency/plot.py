"""Plots error against time, one panel a scene, and prints the picture's path as JSON.

usage: python -m benchmarks.efficiency.plot '{"SCENE": {"RENDERER": [[SECONDS, ERROR], ...]}}' PICTURE
"""

import json
import sys

from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter


def main(as_json: str, picture: str) -> None:
    scenes = json.loads(as_json)
    figure = Figure(figsize=(1 + 2.4 * len(scenes), 3.6), layout="constrained")
    panels = figure.subplots(1, len(scenes), sharex=True, sharey=True, squeeze=False)[0]
    for panel, (scene, curves) in zip(panels, scenes.items(), strict=True):
        for (renderer, points), marker in zip(curves.items(), "os^Dv*", strict=False):
            panel.loglog(*zip(*points, strict=True), marker=marker, markersize=4, label=renderer)
        panel.set(title=scene, xlabel="render seconds")
        panel.xaxis.set_minor_formatter(NullFormatter())
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("relative MSE")
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=min(6, len(scenes) + 1), frameon=False
    )
    figure.savefig(picture, dpi=100)
    print(json.dumps({"picture": picture}))


if __name__ == "__main__":
    main(*sys.argv[1:])
