"""Who speaks next, where the floor never goes back to players."""

from random import Random

from bot.domain.enclave import Run, Stage
from bot.domain.salon import MAX_SEATS, Pace, Salon
from bot.domain.turn import Floor
from bot.turns.choice import choose
from bot.turns.order import Move
from bot.turns.table import Table


def table_of(table: Table) -> Table:
    members = table.members
    if sum(member.talkativeness > 0 for member in members) < 2:
        members = tuple(member._replace(talkativeness=member.talkativeness or 1) for member in members)
    return Table(members, Pace.LIVELY, MAX_SEATS)


def next_move(salon: Salon, run: Run, table: Table, heard_through: int, chance: Random) -> Move | None:
    """None after a round of passes."""
    seated = {member.character_id for member in table.members}
    # A name is not always followed, or two who keep naming each other would shut out the rest.
    called = salon.floor.owed if run.turns % salon.chain_cap else ()
    owed = tuple(each for each in called if each in seated and each not in run.passed)
    floor = Floor(heard_through=heard_through, speakers=salon.floor.speakers, passed=run.passed)
    floor = floor.but(owed=owed, addressed=owed, draw=True)
    if cue := next((cue for cue in salon.cues if cue.character_id in seated), None):
        return Move(floor, cue.character_id, cue)
    last = (run.speaker_id,) if run.speaker_id else ()
    # Whoever spoke last goes on only once all the others have passed.
    pick = choose(floor.but(answered=last), table, chance) or choose(floor, table, chance)
    if pick is None:
        return None
    others_remain = bool(seated - {pick.character_id, *last, *run.passed})
    return Move(floor, pick.character_id, may_pass=pick.may_pass and others_remain and run.stage != Stage.GRACE)
