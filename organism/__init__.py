"""organism-brain's public API: the names in `__all__`, and the modules of `organism.text`.

Each name is imported on first use, so that `brain --help` pays for none of them.
"""

import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from organism import _released

if TYPE_CHECKING:
    from organism.disk.files import read_text as read_text
    from organism.doors.python import Organism as Organism
    from organism.errors import BrainError as BrainError
    from organism.errors import InputError as InputError
    from organism.errors import ModelError as ModelError
    from organism.errors import RuleError as RuleError
    from organism.kernel.arguments import Argument as Argument
    from organism.kernel.consulting import FacultyContext as FacultyContext
    from organism.kernel.context import ConductorContext as ConductorContext
    from organism.kernel.contract import Answer as Answer
    from organism.kernel.contract import Checkpoint as Checkpoint
    from organism.kernel.contract import Decision as Decision
    from organism.kernel.contract import Flag as Flag
    from organism.kernel.contract import Internal as Internal
    from organism.kernel.contract import Local as Local
    from organism.kernel.contract import Opinion as Opinion
    from organism.kernel.contract import Positional as Positional
    from organism.kernel.contract import Refers as Refers
    from organism.kernel.contract import Request as Request
    from organism.kernel.contract import Thing as Thing
    from organism.kernel.contract import UserPath as UserPath
    from organism.kernel.conversation import Choice as Choice
    from organism.kernel.conversation import TurnDecision as TurnDecision
    from organism.kernel.conversation import TurnRequest as TurnRequest
    from organism.kernel.entries import WorkType as WorkType
    from organism.kernel.model.prompt import Prompt as Prompt
    from organism.kernel.model.prompt import Tool as Tool
    from organism.kernel.model.prompt import render as render
    from organism.kernel.model.scripted import ScriptedModel as ScriptedModel
    from organism.kernel.steps import Ask as Ask
    from organism.kernel.steps import HandOff as HandOff
    from organism.kernel.steps import Next as Next
    from organism.kernel.steps import Relay as Relay
    from organism.kernel.steps import Step as Step
    from organism.kernel.steps import Wait as Wait
    from organism.kernel.verbs import Verb as Verb
    from organism.kernel.views import Copyable as Copyable
    from organism.kernel.views import Form as Form
    from organism.kernel.views import Input as Input
    from organism.kernel.views import Link as Link
    from organism.kernel.views import Panel as Panel
    from organism.kernel.views import Rows as Rows
    from organism.kernel.views import Template as Template
    from organism.kernel.views import ViewContext as ViewContext
    from organism.order import Order as Order
    from organism.organs.hands.actions import Actions as Actions
    from organism.organs.hands.protocol import Clearance as Clearance
    from organism.organs.hands.protocol import Hands as Hands
    from organism.organs.heart.protocol import Heart as Heart
    from organism.organs.heart.protocol import Reason as Reason
    from organism.organs.heart.subject import Subject as Subject
    from organism.organs.memory.protocol import About as About
    from organism.organs.memory.protocol import Memory as Memory
    from organism.organs.memory.protocol import MemoryView as MemoryView
    from organism.organs.memory.protocol import Note as Note
    from organism.organs.memory.protocol import Passage as Passage
    from organism.organs.memory.protocol import Trace as Trace
    from organism.organs.mind.events import Event as Event
    from organism.organs.mind.protocol import KeptSource as KeptSource
    from organism.organs.mind.protocol import Mind as Mind
    from organism.organs.mind.protocol import MindView as MindView
    from organism.organs.mind.protocol import RunSummary as RunSummary
    from organism.organs.mind.protocol import Task as Task
    from organism.organs.mind.store import Store as Store
    from organism.organs.senses.protocol import Hit as Hit
    from organism.organs.senses.protocol import Page as Page
    from organism.organs.senses.protocol import Senses as Senses
    from organism.organs.senses.protocol import ServerTool as ServerTool
    from organism.organs.senses.protocol import Unread as Unread
    from organism.packs.learning.cards import Card as Card
    from organism.packs.learning.cards import Question as Question
    from organism.packs.learning.personas import Persona as Persona
    from organism.packs.writing.delivery.protocol import Drift as Drift
    from organism.packs.writing.delivery.protocol import Edition as Edition
    from organism.packs.writing.delivery.protocol import Post as Post
    from organism.packs.writing.delivery.protocol import Receipt as Receipt
    from organism.packs.writing.delivery.protocol import Target as Target
    from organism.packs.writing.voice.few_shot import Example as Example
    from organism.packs.writing.voice.profiles import Profile as Profile
    from organism.packs.writing.voice.profiles import ProfileRules as ProfileRules
    from organism.record import Record as Record
    from organism.settings import Table as Table

_EXPORTS = {
    "disk.files": "read_text",
    "doors.python": "Organism",
    "errors": "BrainError InputError ModelError RuleError",
    "kernel.consulting": "FacultyContext",
    "kernel.context": "ConductorContext",
    "kernel.contract": (
        "Answer Checkpoint Decision Flag Internal Local Opinion Positional Refers Request"
        " Thing UserPath"
    ),
    "kernel.conversation": "Choice TurnDecision TurnRequest",
    "kernel.entries": "WorkType",
    "kernel.model.prompt": "Prompt Tool render",
    "kernel.model.scripted": "ScriptedModel",
    "kernel.steps": "Ask HandOff Next Relay Step Wait",
    "kernel.arguments": "Argument",
    "kernel.verbs": "Verb",
    "kernel.views": "Copyable Form Input Link Panel Rows Template ViewContext",
    "order": "Order",
    "organs.hands.actions": "Actions",
    "organs.hands.protocol": "Clearance Hands",
    "organs.heart.subject": "Subject",
    "organs.heart.protocol": "Heart Reason",
    "organs.memory.protocol": "About Memory MemoryView Note Passage Trace",
    "organs.mind.events": "Event",
    "organs.mind.protocol": "KeptSource Mind MindView RunSummary Task",
    "organs.mind.store": "Store",
    "organs.senses.protocol": "Hit Page Senses ServerTool Unread",
    "record": "Record",
    "settings": "Table",
    **_released.NAMES,
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}

sys.meta_path.insert(0, _released.Aliases())

# A wheel holds agents/ and bin/ inside this package; a checkout holds them beside it.
if not Path(__path__[0], "agents").is_dir():
    __path__.append(str(Path(__path__[0]).parent))

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'organism' has no attribute {name!r}")
        return getattr(import_module(f"organism.{_HOMES[name]}"), name)
