"""How evidence moves the causes that a complaint suggests."""

from dataclasses import replace
from pathlib import Path

import pytest

from trainsleuth.catalog import load_catalog
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.hypotheses import suggest
from trainsleuth.diagnosis.next_steps import next_steps
from trainsleuth.report import CheckResult, Finding, Report
from trainsleuth.settings import Settings

NAN = "the loss becomes nan"
POOR_LEARNING = "A known cause of poor learning."


def case(symptom=None):
    return Case(Path.cwd(), Settings(), load_catalog(), symptom)


def ranked(symptom=None, **evidence):
    return [hypothesis.id for hypothesis in suggest(case(symptom), Report(**evidence), most=10)]


def checked(entry_id, status="clean", evidence="run", reason=None):
    return [CheckResult(id=entry_id, status=status, evidence=evidence, reason=reason)]


def found(entry_id, title="", **fields):
    return Finding(id=entry_id, title=title, severity="warning", fix="", **fields)


def reasons(asked, **evidence):
    return {hypothesis.reason for hypothesis in suggest(asked, Report(**evidence), most=10)}


def test_a_clean_live_check_rules_out_a_structural_cause():
    words = "my regression inputs are not normalised and it learns slowly"
    assert "inputs-unscaled" in ranked(words)
    assert "inputs-unscaled" not in ranked(words, checks=checked("inputs-unscaled"))


def test_a_clean_scan_does_not_rule_it_out():
    words = "my regression inputs are not normalised and it learns slowly"
    assert "inputs-unscaled" in ranked(words, checks=checked("inputs-unscaled", evidence="code"))


def test_a_quiet_start_only_lowers_a_cause_that_can_strike_late():
    words, cause = "loss is nan after log of zero", "non-finite-operation"
    checks = checked(cause, reason="steps 1 to 200")
    after = suggest(case(words), Report(checks=checks), most=10)
    rank = [hypothesis.id for hypothesis in after].index(cause)
    assert rank > ranked(words).index(cause)
    assert "steps 1 to 200" in after[rank].reason


@pytest.mark.parametrize("status", ["skipped", "errored"])
def test_a_check_that_did_not_run_counts_for_nothing(status):
    assert ranked(NAN, checks=checked("data-non-finite", status)) == ranked(NAN)


def test_a_measured_symptom_needs_no_words():
    assert "data-non-finite" in ranked(findings=[found("loss-non-finite")])


def test_a_note_counts_only_beside_a_complaint():
    note = found("overfitting").model_copy(update={"severity": "note"})
    assert ranked(findings=[note]) == []
    assert ranked("zxqv", findings=[note])[0] == "too-little-data"


def test_nothing_is_suggested_without_a_complaint_or_an_open_symptom():
    explained = found("loss-non-finite", explained_by="data-non-finite")
    assert ranked() == ranked(findings=[found("data-non-finite"), explained]) == []


def test_a_found_cause_and_its_consequences_are_not_suggested_again():
    rest = ranked(NAN, findings=[found("data-non-finite")])
    assert 0 < len(rest) <= 3
    assert not {"data-non-finite", "non-finite-operation"} & set(rest)


def test_a_language_model_that_was_seen_to_get_no_reward_has_no_cause_of_rl():
    words = "my seq2seq model is deterministic and always picks the same token"
    ran = [*checked("graph-cut"), *checked("eos-never-trained")]
    assert (ids := ranked(words, checks=ran))
    assert not [each for each in ids if each.startswith(("rl-", "rlhf-"))]


def test_the_checks_that_ran_tell_what_kind_of_training_it_is():
    assert not any(i.startswith("rl-") for i in ranked("it does not learn")[:5])
    with_agent = ranked("it does not learn", checks=checked("rl-reward-repeats"))
    assert sum(i.startswith("rl-") for i in with_agent) >= 5


@pytest.mark.parametrize(
    ("words", "trait", "cause"),
    [
        (NAN, "float16", "half-precision-overflow"),
        ("the loss rises and the outputs are all the same", "adversary", "gan-discriminator-wins"),
        ("evaluation is far worse than training", "batch-norm", "batchnorm-statistics-unreliable"),
    ],
)
def test_a_cause_needs_what_it_presupposes(words, trait, cause):
    def suggested(fact):
        report = Report(checks=checked("training-crashes"), traits={trait: fact})
        return {guess.id: guess for guess in suggest(case(words), report, most=10)}

    assert cause not in suggested(None)
    assert suggested("the run has it")[cause].reason.startswith("The run has it.")


def test_the_users_word_counts_above_the_record():
    evidence = {"checks": checked("training-crashes"), "traits": {"float16": None}}
    assert "half-precision-overflow" in ranked("nan with fp16 on the cluster", **evidence)


def test_after_a_run_five_tests_at_most_can_be_run_as_printed():
    watched = replace(case("the loss is flat"), command=["python", "my train.py"])
    guesses = suggest(watched, Report(checks=checked("training-crashes")))
    commands = [guess.test.split("`")[1] for guess in guesses]
    assert len(commands) == 5
    assert all(command.startswith("trainsleuth ") and command.islower() for command in commands)
    assert "trainsleuth probe lr-range -- python 'my train.py'" in commands


def test_no_further_step_is_urged_once_a_cause_is_found():
    assert next_steps(case(NAN), Report(findings=[found("data-non-finite")])) == []


def test_a_run_that_did_not_crash_lowers_the_causes_of_crashes():
    words = "the landmark error stalls, perhaps from a wrong tensor shape"
    assert "shape-mismatch" in ranked(words)
    assert "shape-mismatch" not in ranked(words, checks=checked("training-crashes"))


def test_the_command_that_was_just_run_is_not_offered_again():
    report = Report(checks=checked("training-crashes"))
    tests = [hypothesis.test for hypothesis in suggest(case("the loss is flat"), report)]
    assert any("trainsleuth show" in test for test in tests)
    assert not any("diagnose . -- COMMAND" in test for test in tests)


def test_a_watched_run_is_never_said_to_have_gone_unseen():
    words = "the script exits without training"
    assert "training-not-seen" in next_steps(case(words), Report())[0]
    watched = Report(checks=checked("training-crashes"))
    assert not any("training-not-seen" in step for step in next_steps(case(words), watched))


def test_a_cause_in_a_part_that_a_watched_run_lacks_ranks_lower():
    words, cause = "the error stalls above what it should reach", "scheduler-wrong-cadence"
    watched = checked("training-crashes")
    absent = checked(cause, "skipped", reason="no scheduler was seen")
    assert cause in ranked(words, checks=watched)
    assert cause not in ranked(words, checks=watched + absent)
    assert ranked(words, checks=absent) == ranked(words)


@pytest.mark.parametrize(
    "words",
    [
        "The loss goes down nicely, but the model almost never gets a whole meter reading right.",
        "The reward model ranks held-out pairs hardly better than a coin.",
        "accuracy is lower than my colleague gets",
    ],
)
def test_no_symptom_is_cited_because_the_words_resemble_it(words):
    assert reasons(case(words)) - {POOR_LEARNING} == {"Suggested by the words of the complaint."}


def test_a_vague_complaint_is_not_said_to_point_anywhere():
    assert reasons(case("my model is bad")) == {POOR_LEARNING}


def test_a_measured_symptom_is_cited_in_the_words_of_its_finding():
    plateau = found("metric-plateau", "The metric never improves")
    given = reasons(case("accuracy is lower than my colleague gets"), findings=[plateau])
    cited = {reason for reason in given if "Would explain" in reason}
    assert cited == {"Would explain: The metric never improves."}


def test_a_symptom_that_is_given_by_its_id_is_cited():
    given = reasons(replace(case(), symptom_ids=["loss-non-finite"]))
    assert given - {POOR_LEARNING} == {"Would explain: The loss becomes NaN or infinite."}


def test_a_run_that_did_not_hang_is_not_taken_for_one_on_several_devices():
    words, watched = "accuracy is lower than my colleague gets", checked("training-crashes")
    alone = ranked(words, checks=watched)
    assert ranked(words, checks=watched + checked("training-hangs")) == alone
    several = ranked(words, checks=watched, traits={"several-ranks": "2 ranks train"})
    assert "ranks-share-data" in set(several) - set(alone)
