"""Times a PyTorch network's whole 19x19 map beside Captum's: python -m benchmarks.captum_peer

Both make the same edit on each point, except that Captum knows no captures. Reading the record and encoding it are
timed only for us; the export and the first map are timed for neither. It needs `pip install captum`.
"""

import argparse
import statistics
import tempfile
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import torch
from captum.attr import FeatureAblation, Occlusion
from torch import nn

from adapters.agents.networks.encodings import ENCODINGS
from adapters.games.reading import read_game
from adapters.support.cores import arithmetic_cores
from benchmarks.measuring import header, recorded_positions, row, seconds, timed
from engine_proxy import Explainer, Settings, export_module
from explain.explanation import point_names

ENCODING, PLANES, SIDE = "alphago-zero", 17, 19
BATCHES = (4, 16, 64, SIDE * SIDE)
LAYOUTS = {"channels first": torch.contiguous_format, "channels last": torch.channels_last}
PEERS = {
    FeatureAblation: {"feature_mask": torch.arange(SIDE * SIDE).reshape(1, 1, SIDE, SIDE)},
    Occlusion: {"sliding_window_shapes": (PLANES, 1, 1)},
}


def convolution(inputs, outputs):
    """Batch normalisation is taken as folded in, so that PyTorch spends no time on it."""
    return nn.Conv2d(inputs, outputs, 3, padding=1)


class Residual(nn.Module):
    def __init__(self, blocks, channels):
        super().__init__()
        self.stem = convolution(PLANES, channels)
        self.blocks = nn.ModuleList(
            nn.Sequential(convolution(channels, channels), nn.ReLU(inplace=True), convolution(channels, channels))
            for _ in range(blocks)
        )
        self.to_points, self.to_pass = nn.Conv2d(channels, 1, 1), nn.Linear(channels, 1)
        self.to_value = nn.Linear(channels, 1)

    def forward(self, planes):
        features = self.stem(planes).relu_()
        for block in self.blocks:
            features = block(features).add_(features).relu_()
        pooled = features.mean(dim=(2, 3))
        return torch.cat([self.to_points(features).flatten(1), self.to_pass(pooled)], 1), self.to_value(pooled).tanh()


def captum_case(path, ply):
    """The planes, what each point holds once it is edited, and the column of the played move."""
    history, encode = read_game(str(path)), ENCODINGS[ENCODING].encode
    position = history.at(ply).position()
    move, planes = position.parse_move(history.move_at(ply)), encode([position])["planes"]
    baselines, names = planes.copy(), point_names(position.describe())
    for edit in position.edits(move):
        if edit.position:
            y, x = divmod(names.index(edit.point), SIDE)
            baselines[0, :, y, x] = encode([edit.position])["planes"][0, :, y, x]
    return torch.from_numpy(planes), torch.from_numpy(baselines), move


@torch.inference_mode()
def captum_map(peer, module, batch, layout, case):
    planes, baselines, move = case
    method = peer(lambda inputs: module(inputs.contiguous(memory_format=LAYOUTS[layout]))[0])
    found = method.attribute(planes, baselines=baselines, target=move, perturbations_per_eval=batch, **PEERS[peer])
    return found[0, 0].numpy()


def best_form(peer, module, case):
    """The fastest batch and layout. The layout is chosen on a bare batch, which is quicker than a map."""
    times = {}
    for layout, _ in product(LAYOUTS, range(3)):
        inputs = case[0].repeat(16, 1, 1, 1).contiguous(memory_format=LAYOUTS[layout])
        with torch.inference_mode():
            times[timed(module.to(memory_format=LAYOUTS[layout]), inputs)[0]] = layout
    layout = times[min(times)]
    module.to(memory_format=LAYOUTS[layout])
    return min(BATCHES, key=lambda batch: timed(captum_map, peer, module, batch, layout, case)[0]), layout


def our_maps(model, method, warm_up, positions):
    """Each method has an explainer of its own and sees each position once, so nothing comes from the cache."""
    with Explainer(Settings(model=model, method=method, device="cpu")) as explainer:
        explain = partial(explainer.explain, move="played")
        explain(warm_up[0], at=warm_up[1])
        return [timed(partial(explain, path, at=ply)) for path, ply in positions]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blocks", type=int, default=6)
    parser.add_argument("--channels", type=int, default=64)
    parser.add_argument("--positions", type=int, default=5)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(threads := arithmetic_cores())
    module = Residual(arguments.blocks, arguments.channels).eval()
    warm_up, *positions = recorded_positions(arguments.positions + 1, seed=0)
    with tempfile.TemporaryDirectory() as folder:
        export_module(module, model := str(Path(folder, "agent.onnx")), encoding=ENCODING, heads=["policy", "value"])
        ours = {method: our_maps(model, method, warm_up, positions) for method in ("paper", "advantage")}
        stones = [found.to_array("measured") for _, found in our_maps(model, "iyer", warm_up, positions)]
    print(f"{arguments.blocks} blocks of {arguments.channels}, {threads} threads, median of {len(positions)} maps\n")
    header("Map", "Evaluations", "Time", "Range")

    def report(name, evaluations, times):
        row(name, evaluations, seconds(*times), f"{seconds(min(times))} to {seconds(max(times))}")

    for method, maps in ours.items():
        assert all(found.complete for _, found in maps)
        count = statistics.median_low(found.evaluations for _, found in maps)
        report(f"engine-proxy, `{method}`", count, [time for time, _ in maps])
    cases, gap = [captum_case(*position) for position in positions], 0
    for peer in PEERS:
        batch, layout = best_form(peer, module, captum_case(*warm_up))
        times, maps = zip(*(timed(captum_map, peer, module, batch, layout, case) for case in cases), strict=True)
        report(f"Captum's {peer.__name__}, {batch} at once, {layout}", SIDE * SIDE + 1, times)
        gap = max(gap, np.nanmax(abs(np.array(maps) - stones)))
    largest = np.nanmax(np.abs(stones))
    print(f"\nOn stones, Captum and `iyer` differ by at most {gap:.1g}, in effects of up to {largest:.1g}.")


if __name__ == "__main__":
    main()
