"""Diffusion, flow matching and robot policies: faults from public reports, and their lookalikes."""

import pytest

from support.diffusion import FAULTS, LOOKALIKES, PROGRAMS, source_of, watch_source
from support.live import watch_program
from support.variants import assert_found
from trainsleuth.views.loss import loss
from trainsleuth.views.moments import Moments
from trainsleuth.views.phases import phases

BLAMED = {
    "other-betas": "latents = latents +",
    "root-missing": "x = (x - betas",
    "index-as-time": "timestep=i",
    "noise-trained-v-sampled": "x = self.signal",
    "input-not-scaled": "noise = model(",
    "uniform-noise": "rand_like(clean)",
    "other-convention": "x += field",
    "velocity-negated": "x.add(",
    "velocity-of-another-path": "loss = ",
    "standardised-and-clipped": ".clip(",
    "average-lags": "model(x, t, ",
    "label-never-dropped": "model(x, t, empty)",
    "actions-left-standardised": "arm.step(",
    "state-not-normalised": "policy(seen",
    "queue-not-cleared": "arm.reset()",
}
SAMPLER = [
    "timestep-scale-differs",
    "flow-direction-reversed",
    "prediction-target-differs",
    "noise-schedule-differs",
    "sampler-input-unscaled",
]
CLEAN_IN = dict.fromkeys(PROGRAMS, SAMPLER) | {
    "ddpm": [
        *SAMPLER,
        "noise-distribution-differs",
        "guidance-never-trained",
        "averaged-weights-not-evaluated",
    ],
    "diffusion_policy": [*SAMPLER, "diffusion-data-scale-wrong", "action-normalisation-not-undone"],
    "chunked": ["action-normalisation-not-undone", "action-chunk-crosses-episodes"],
}


def planted(name):
    return source_of(FAULTS[name]["program"], *FAULTS[name]["edits"])


@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=pytest.mark.fires("run", FAULTS[n]["found_as"][0])) for n in BLAMED],
)
def test_a_fault_is_one_finding_at_its_line(name, tmp_path):
    result, cause = watch_source(tmp_path, planted(name)), FAULTS[name]["found_as"][0]
    assert_found(result, cause, BLAMED[name])
    assert result.alarms == [cause]


def test_a_clip_may_be_spelt_hardtanh(tmp_path):
    call = "model(actions, torch.tensor([t]), state[None])"
    respelt = f"torch.nn.functional.hardtanh({call})"
    source = planted("standardised-and-clipped").replace(f"{call}.clip(-1, 1)", respelt)
    assert_found(watch_source(tmp_path, source), "diffusion-data-scale-wrong", "hardtanh")


@pytest.mark.parametrize(
    "program", [pytest.param(p, marks=pytest.mark.quiet("run", *CLEAN_IN[p])) for p in PROGRAMS]
)
def test_a_healthy_program_is_judged_and_quiet(program, tmp_path):
    result = watch_source(tmp_path, source_of(program))
    assert result.alarms == []
    assert {c.id for c in result.report.checks if c.status == "clean"} >= set(CLEAN_IN[program])


@pytest.mark.parametrize(
    "name",
    [
        "half-the-noise",
        "capped-cosine",
        "langevin",
        "inversion",
        "curved-path",
        "changes-of-pose",
        "settling",
    ],
)
def test_a_lookalike_is_quiet(name, tmp_path):
    assert watch_source(tmp_path, source_of(*LOOKALIKES[name])).alarms == []


def test_noise_that_is_drawn_twice(tmp_path):
    source = source_of("euler", "(predicted, noise)", "(predicted, torch.randn_like(noise))")
    assert_found(watch_source(tmp_path, source), "prediction-target-differs", "loss = ")


def test_a_trial_run_examines_a_module_that_returns_its_loss(tmp_path):
    assert watch_program(tmp_path, source_of("ddim")).alarms == []


def test_the_views_give_the_target_and_the_steps(tmp_path):
    moments = Moments(watch_source(tmp_path, planted("time-unshifted")).run)
    assert [found["target"] for found in loss(moments).data["denoisers"]] == ["noise - data"]
    step = next(line for line in phases(moments).sections[-1].lines if "1000 → 937.5" in line)
    assert "0.02174 data + 0.9783 noise  0.0625 data + 0.9375 noise" in step


def test_an_input_whose_mixing_was_not_traced(tmp_path):
    """The update of an average takes as many operations as this, in a model of some size."""
    busy = "    optimizer.zero_grad()\n    [t + 1 for _ in range(450)]\n"
    given = "    noisy = schedule.add_noise(latents, noise, t)\n    predicted = model(noisy, t)"
    edits = "    predicted = model(schedule.add_noise(latents, noise, t), t)", given
    source = source_of("euler", *edits, "    optimizer.zero_grad()\n", busy, "(300)", "(70)")
    source = source.replace("Schedule(scaled_linear))", "Schedule(scaled_linear / 2))")
    assert_found(watch_source(tmp_path, source), "noise-schedule-differs", "latents = latents +")


def test_a_sampler_that_calls_a_wrapper(tmp_path):
    wrapper = (
        "class Wrapper(nn.Module):\n    def forward(self, x, t):\n        return model(x, t)\n"
    )
    edits = (
        "model.eval()",
        wrapper + "solver = Wrapper()",
        "(velocity,) = model(",
        "(velocity,) = solver(",
    )
    source = source_of("rectified", *edits, "x.add(", "x.sub(")
    assert_found(watch_source(tmp_path, source), "flow-direction-reversed", "x.sub(")
