"""A network with its optimiser, and the losses from which it learns."""

import math
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss

from engine_proxy.builtin.training.convolutional import Convolutional, NoGoConvolutional
from engine_proxy.builtin.training.examples import ILLEGAL
from engine_proxy.builtin.training.plan import Plan, Stage
from engine_proxy.builtin.training.replay import Batch
from engine_proxy.builtin.training.student import Guess, Student
from engine_proxy.builtin.training.transformer import SquareTransformer
from explain.errors import InputError

_WARM_UP_STEPS = 100
_WARM_UP_SHARE = 0.05
_FINAL_RATE = 0.02
_NEVER = -1e4
_STUDENTS: dict[str, Callable[[int, int], Student]] = {
    each.encoding: each for each in (Convolutional, NoGoConvolutional, SquareTransformer)
}


class Learner:
    def __init__(self, plan: Plan, device: str) -> None:
        self.device, self._plan = _find_device(device), plan
        torch.manual_seed(plan.seed)
        self.network = _STUDENTS[plan.schooling.encoding](plan.blocks, plan.channels).to(self.device)
        weights = list(self.network.parameters())
        self.optimiser = torch.optim.AdamW(
            [
                {"params": [each for each in weights if each.ndim > 1], "weight_decay": plan.weight_decay},
                {"params": [each for each in weights if each.ndim <= 1], "weight_decay": 0.0},
            ],
            betas=(0.9, 0.98),
            fused=True,
        )
        self.knows_lead = False
        """Whether the lead has been trained along with the rest. If not, it is not exported."""
        self._mixed = self.device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)

    def guess(self, planes: Tensor, numbers: Tensor) -> Guess:
        with torch.autocast("cuda", torch.bfloat16, enabled=self._mixed):
            guess = self.network.guess(planes.float(), numbers)
        return Guess(*(head.float() for head in guess))

    def step(self, loss: Tensor, stage: Stage, progress: float, steps: int) -> None:
        """The learning rate rises briefly, then falls along a cosine as the stage's progress goes from 0 to 1."""
        warmth = min(1, max((steps + 1) / _WARM_UP_STEPS, progress / _WARM_UP_SHARE))
        decay = _FINAL_RATE + (1 - _FINAL_RATE) * (1 + math.cos(math.pi * progress)) / 2
        for group in self.optimiser.param_groups:
            group["lr"] = stage.learning_rate * warmth * decay
        self.optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), self._plan.gradient_limit)
        self.optimiser.step()

    def imitation_loss(self, batch: Batch) -> Tensor:
        guess = self.guess(batch.planes, batch.numbers)
        policy = -_expected(log_policy(guess, batch), batch).mean()
        leads = smooth_l1_loss(guess.lead, batch.lead.nan_to_num() / self.network.lead_unit, reduction="none", beta=0.3)
        return policy + 2 * value_loss(guess, batch) + 0.5 * (leads * batch.lead.isfinite()).mean()

    def log_chances(self, batch: Batch, temperature: float) -> Tensor:
        """Of the moves that were played."""
        with torch.no_grad():
            return _expected(log_policy(self.guess(batch.planes, batch.numbers), batch, temperature), batch)

    def reinforce_loss(self, batch: Batch, drawn_with: Tensor, temperature: float, entropy: float) -> Tensor:
        """Makes each move played likelier by as much as its game turned out better than the value head expected.

        A move counts for less if it is now less likely than the log chance that it was `drawn_with`, as it may be on
        a turned board or after some steps. Otherwise losing moves would be pushed down without end.
        """
        guess = self.guess(batch.planes, batch.numbers)
        logs = log_policy(guess, batch, temperature)
        chosen = _expected(logs, batch)
        weights = (chosen.detach() - drawn_with).clamp(max=0).exp()
        advantages = 2 * (batch.win - guess.odds.detach().sigmoid())
        return (-weights * advantages * chosen + entropy * (logs.exp() * logs).sum(1)).mean()


def _expected(logs: Tensor, batch: Batch) -> Tensor:
    return (batch.policy.clamp(min=0) * logs).sum(1)


def log_policy(guess: Guess, batch: Batch, temperature: float = 1.0) -> Tensor:
    return (guess.policy / temperature).masked_fill(batch.policy == ILLEGAL, _NEVER).log_softmax(1)


def value_loss(guess: Guess, batch: Batch) -> Tensor:
    losses = binary_cross_entropy_with_logits(guess.odds, batch.win.nan_to_num(), reduction="none")
    return (losses * batch.win.isfinite()).mean()


def _find_device(name: str) -> torch.device:
    if name == "auto":
        return (torch.accelerator.is_available() and torch.accelerator.current_accelerator()) or torch.device("cpu")
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:  # Which of them depends on how PyTorch was built.
        raise InputError(f"PyTorch cannot use the device {name}: {str(error).splitlines()[0][:200]}") from error
