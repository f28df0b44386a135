"""The keys of `audit --json`. Scripts depend on them."""

from typing import Any

from ...model.audit.against import Comparison
from ...model.audit.audit import Audit
from ...model.audit.fixes import Fix
from ...model.audit.groups import Group, Groups
from ...model.audit.month import Month
from . import audit_fixes, audit_forecast, audit_text
from .audit_facts import left_out

Keys = dict[str, Any]


def keys(found: Audit, groups: Groups | None, comparison: Comparison | None, workloads_link: str) -> Keys:
    counts, reading = found.counts, found.reading
    result = {
        "verdict": audit_text.verdict(found).text,
        "calls": counts.calls,
        "buckets": counts.buckets,
        "tokens": counts.tokens,
        "advisor_tokens": counts.advisor_tokens,
        "hit_rate": {"tokens": counts.tokens.read_share, "calls": counts.hit_rate},
        "cost": {name: getattr(found, name) if found.has_bill else None for name in ("billed", "uncached", "saving")},
        "reported_cost": found.reported,
        "unpriced": dict(found.unpriced),
        "partial": reading.is_partial,
        "unreadable_lines": reading.unreadable,
        "files": reading.files,
        "skipped_files": reading.skipped_files,
        "formats": {name: _format(found, name) for name, count in reading.formats.items() if count},
        "lost": {cause.name.lower(): dollars for cause, dollars in found.lost.items()},
        "fixes": [_fix(fix) for fix in found.fixes],
        "avoidable": found.avoidable,
        "prefix_hashes": {"distinct": counts.hashes, "requests": counts.hashed_calls},
        "replay": found.replay,
        "keepalive_pings": {each.strategy.name: each.strategy.pings for each in found.replays if each.strategy.pings},
        "recommended": found.recommended and found.recommended.name,
        "fits": [
            {"calls": fit.calls, "billed": fit.billed, "forecast": fit.forecast, "scenario": fit.scenario.as_text()}
            for fit in found.fits
        ],
        "notes": [*left_out(found), audit_text.replay_note(found)],
    }
    if groups:
        result |= {
            "groups": [_group(group) for group in groups.listed],
            "group_totals": {
                "groups": groups.number,
                "avoidable": groups.avoidable,
                "on_best_ttl": groups.billed_on_own_ttls,
            },
            "workloads_link": workloads_link or None,
        }
    if comparison:
        result["against"] = _comparison(comparison)
    return result


def _format(found: Audit, name: str) -> Keys:
    result: Keys = {"records": found.reading.formats[name]}
    if taken := found.reading.taken.get(name):
        answers = {each.included for each in taken.inclusions}
        includes = answers.pop() if len(answers) == 1 else None
        result |= {"used": taken.used, "ignored": taken.ignored, "input_includes_cached": includes}
    return result


def _fix(fix: Fix) -> Keys:
    return {"fix": audit_fixes.remedy(fix), "cause": fix.cause.name.lower(), "saving": fix.saving}


def _group(group: Group) -> Keys:
    return {
        "name": group.name,
        "calls": group.calls,
        "billed": group.billed,
        "read_share": group.read_share,
        "avoidable": group.avoidable,
        "cause": group.fixes[0].cause.name.lower() if group.fixes else None,
        "example": group.example,
        "best_ttl": group.best and group.best.name,
        "keepalive_pings": group.best.pings if group.best else 0,
        "on_best_ttl": group.billed_on_best,
        "fixes": [_fix(fix) for fix in group.fixes],
    }


def _comparison(found: Comparison) -> Keys:
    reasons = []
    for reason in found.reasons:
        yours, logged = audit_forecast.reason_values(reason)
        named = {"inputs": reason.inputs, "workload": reason.workload or None}
        reasons.append(named | {"yours": yours, "logged": logged, "change": reason.change})
    return {
        "verdict": audit_forecast.comparison_verdict(found).text,
        "forecast": _month(found.forecast),
        "logged": _month(found.logged),
        "explained_by": found.main_reason.inputs[0] if found.main_reason and not found.holds else None,
        "reasons": reasons,
    }


def _month(month: Month) -> Keys:
    names = ("calls", "prompt_tokens", "output_tokens", "hit_rate", "read_share", "dollars")
    return {name: getattr(month, name) for name in names}
