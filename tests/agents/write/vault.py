"""A beekeeper's notes, kept as people keep them."""

NOTES = {
    "Swarm of May.md": "---\ntags: [swarming]\n---\n# Swarm of May\n\n"
    "## timeline\n- 11:10 the bees left hive 2\n- 11:50 they settled in the plum tree\n\n"
    "## impact\nWe lost about 12 kg of honey. The colony took 6 weeks to recover.\n\n"
    "## why\nThe brood box may have been full. No super was on the hive.\n",
    "Daily/2025-05-20.md": "- dentist\n- split hive 3 today, it had 9 queen cells #swarming\n",
    "todo.md": "- [ ] write a timeline of the year\n- [ ] buy a bait hive\n- [x] order frames\n",
    "Feeding.md": "# Feeding\n\nAutumn syrup is 2 parts of sugar to 1 of water.\n",
}


def keep(folder, notes=NOTES):
    for name, text in notes.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder
