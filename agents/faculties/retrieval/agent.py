"""Find passages, or list what the notes are about."""

from organism import FacultyContext, InputError

from .contract import MenuEntry, RetrievalOpinion, RetrievalRequest


def run(request: RetrievalRequest, ctx: FacultyContext) -> RetrievalOpinion:
    asked = [bool(request.query.strip()), request.topics, request.subtopics is not None]
    if sum(asked) != 1:
        raise InputError(
            "Retrieval needs exactly one of a query, --topics and --subtopics.",
            'For example: brain retrieval "spring tides".',
        )
    if request.topics:
        topics = [MenuEntry(**dict(topic)) for topic in ctx.memory.topics()]
        notice = None if topics else "There are no topics yet. Add notes: brain ingest FOLDER."
        return RetrievalOpinion(found=bool(topics), topics=topics, notice=notice)
    if request.subtopics is not None:
        subtopics = [MenuEntry(**dict(topic)) for topic in ctx.memory.subtopics(request.subtopics)]
        return RetrievalOpinion(found=bool(subtopics), subtopics=subtopics)
    search = ctx.memory.search(
        request.query, k=request.k, topic=request.topic, within=request.within, mode=request.mode
    )
    return RetrievalOpinion(
        found=search.found,
        mode=search.mode,
        passages=search.passages,
        lacking=search.lacking,
        notice=search.notice,
    )
