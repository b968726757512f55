from organism import Opinion, Request


class PeekOpinion(Opinion):
    pass


class PeekRequest(Request[PeekOpinion]):
    pass
