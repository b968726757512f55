from organism import Receipt


class Shelf:
    def __init__(self, folder):
        self.folder = folder

    def problems(self):
        return []

    def drift(self, post, previous):
        return None

    def deliver(self, post, previous):
        self.folder.mkdir(exist_ok=True)
        file = self.folder / f"{post.slug}.txt"
        file.write_text(f"{post.title}\n{len(post.citations)} citations\n{post.body}")
        return Receipt(location=str(file), state="local", memo={"body": post.body})


def target(order, settings, workspace):
    return Shelf(workspace / settings["folder"])
