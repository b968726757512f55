"""Find passages, read a note, or list what the notes are about."""

from organism import FacultyContext, InputError

from .contract import MenuEntry, NoteFacts, RetrievalOpinion, RetrievalRequest

_LISTED = 50


def run(request: RetrievalRequest, ctx: FacultyContext) -> RetrievalOpinion:
    filtered = request.tag or request.since or request.until or request.tasks
    searching = bool(request.query.strip() or filtered or request.links_to is not None)
    asked = [searching, request.read is not None, request.topics, request.subtopics is not None]
    if sum(asked) != 1:
        raise InputError(
            "Retrieval needs exactly one of a query or filter, --read, --topics and --subtopics.",
            'For example: brain retrieval "spring tides".',
        )
    if request.read is not None:
        note = ctx.memory.note(request.read)
        facts = NoteFacts(**note.model_dump(include=set(NoteFacts.model_fields)))
        return RetrievalOpinion(found=True, text=note.text, note=facts)
    if request.topics:
        topics = [MenuEntry(**dict(topic)) for topic in ctx.memory.topics()]
        notice = None if topics else "There are no topics yet. Add notes: brain ingest FOLDER."
        return RetrievalOpinion(found=bool(topics), topics=topics, notice=notice)
    if request.subtopics is not None:
        subtopics = [MenuEntry(**dict(topic)) for topic in ctx.memory.subtopics(request.subtopics)]
        return RetrievalOpinion(found=bool(subtopics), subtopics=subtopics)
    listing = not request.query.strip() and "k" not in request.model_fields_set
    search = ctx.memory.search(
        request.query,
        k=_LISTED if listing else request.k,
        topic=request.topic,
        within=request.within,
        mode=request.mode,
        tags=request.tag,
        since=request.since,
        until=request.until,
        links_to=request.links_to,
        tasks=request.tasks,
    )
    return RetrievalOpinion(
        found=search.found,
        mode=search.mode,
        passages=search.passages,
        lacking=search.lacking,
        notice=search.notice,
    )
