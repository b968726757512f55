from organism import Decision, Request


class LookDecision(Decision):
    pass


class LookRequest(Request[LookDecision]):
    pass
