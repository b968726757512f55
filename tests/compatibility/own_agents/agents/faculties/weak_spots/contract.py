from organism import Card, Opinion, Request


class WeakSpotsOpinion(Opinion):
    cards: list[Card]
    openings: list[str]
    summary: str


class WeakSpotsRequest(Request[WeakSpotsOpinion]):
    pass
