"""Keeps an upgrade from making the same command pay for its sweep again."""

from collections.abc import Mapping, Sequence

from butfor.run.folder import STORE, RunFolder
from butfor.run.manifest import read_manifest
from butfor.run.plan import Plan
from butfor_shared.errors import BadInput
from butfor_shared.ids import digest
from butfor_shared.messages import GatewayState, SweepState


def name_on_cluster(
    plan: Plan, gateways: Sequence[GatewayState], sweeps: Mapping[str, SweepState]
) -> Plan:
    """Raises BadInput if the command has run before, and would now be another sweep."""
    former = plan.served_by([gateway.former_identity or gateway.identity for gateway in gateways])
    if former.sweep.id in sweeps and sweeps[former.sweep.id].asked is None:
        return former
    if former.additions:
        former.additions.source.close()
    plan = plan.served_by([gateway.identity for gateway in gateways])
    would_pay = plan.sweep.models and plan.source.parts and plan.sweep.id not in sweeps
    if plan.settings.redo or not would_pay:
        return plan
    asked, old_sweep = asked_digest(plan), _sweep_of_release_0_2(plan)
    for state in sweeps.values():
        if state.stage != "cancelled" and (state.asked == asked or state.sweep == old_sweep):
            raise BadInput(
                f"{plan.out}: this command has run as sweep {state.sweep}. Since then butfor or a "
                "gateway's model has changed, so its answers would be bought again. To do that, "
                f"run `butfor kafka cancel {state.sweep}` first, or add --redo. To finish it "
                "instead, use the release that began it"
            )
    return plan


def asked_digest(plan: Plan) -> str:
    """Covers what the user chose, and nothing that a release or a gateway decides."""
    return digest(str(plan.out.resolve()), plan.salt, plan.inputs.digest, plan.manifest.choices)


def _sweep_of_release_0_2(plan: Plan) -> str | None:
    """That release left no digest on the cluster, so the run folder has to tell."""
    earlier = read_manifest(plan.out)
    if not earlier or earlier.version or earlier.choices != plan.manifest.choices:
        return None
    if plan.additions and (plan.out / STORE).exists():
        with RunFolder.open(plan.out) as folder:
            if folder.is_complete:
                return None
    return earlier.sweep.id
