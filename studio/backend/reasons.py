"""The short, closed list of failure reasons that the backend is sent."""

from django.conf import settings

NO_GLOBAL_NAME = "bundle_missing_global_name"
THEIRS = ("config_invalid", "unsafe_prompt", NO_GLOBAL_NAME)
# Each with the jobs' own codes that it stands for. The gateway has many codes, and they are all the rest.
OURS = {
    "design_rejected": ("design_rejected", "near_duplicate"),
    "not_runnable": ("not_runnable", "not_as_asked", "step_limit"),
    "change_not_proven": ("change_not_proven",),
    "budget_exceeded": ("calls", "dollars", "spending_cap"),
    "deadline_exceeded": ("deadline_exceeded", "seconds"),
    "cancelled": ("cancelled",),
    "no_model": ("no_model",),
    "internal_error": ("internal_error", "harness_failed", "checksum_mismatch", "worker_lost"),
}
THE_REST = "model_failed"


def failure_reason(code: str) -> str:
    mapping = settings.CALLBACK_REASONS
    if code in THEIRS:
        return mapping.get(code, code)
    reason = next((reason for reason, codes in OURS.items() if code in codes), THE_REST)
    return mapping.get(reason, mapping.get("*", reason))
