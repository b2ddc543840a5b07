"""Runs a pygame game with an in-memory display surface and mouse events from the checker.

Each poll of the event queue is a *tick*. A click takes three: motion, press and release. The game
then runs until its display stops changing.
"""

from __future__ import annotations

import collections
import functools
import pathlib
import re
import sys
import types
from typing import Any

import noughts_clock as clock
import noughts_host as host
import noughts_pygame_shapes as shapes
import noughts_window as window
from noughts_pygame_shapes import Shape, pygame

# The ticks to wait for the game's first reply, before its delay has been observed.
REPLY_TIMEOUT_TICKS = 70
MIN_IDLE_TICKS, MAX_STEP_TICKS = 4, 400
# In each of these idle ticks, the virtual clock advances by one second.
FAST_FORWARD_TICKS = range(1, 5)
KEY_CONSTANTS = {
    "space": "K_SPACE",
    "spacebar": "K_SPACE",
    "enter": "K_RETURN",
    "any key": "K_SPACE",
}


PIXEL_ACCESS_PATTERN = re.compile("get_at|surfarray|PixelArray")
LEVEL_KEY_PATTERN = re.compile(
    r"\bK_([a-z0-9])\b(?=(?:(?!\bK_).){0,120}(?i:level|difficult|depth|easy|hard))", re.DOTALL
)


class MixerStub:
    """A stub for `pygame.mixer` and its attributes. The real mixer's thread would not survive a
    fork.
    """

    def __init__(self, *_: object, **__: object) -> None:
        pass

    def __call__(self, *_: object, **__: object) -> MixerStub:
        return self

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return (lambda *_: 0) if name in ("get_busy", "get_length", "get_volume") else self


def has_new_marks(old_shapes: list[Shape], new_shapes: list[Shape], cell_count: int) -> bool:
    """Returns whether 1 to 6 roughly square shapes were added, in `cell_count` cells, and none
    removed.
    """

    def get_mark_boxes(scene: list[Shape]) -> set[tuple[int, ...]]:
        return {box for _, box, _ in scene if max(box[2:]) < 2 * min(box[2:])}

    new_boxes = [
        pygame.Rect(box) for box in get_mark_boxes(new_shapes) - get_mark_boxes(old_shapes)
    ]
    is_addition = (
        bool(old_shapes)
        and get_mark_boxes(old_shapes) <= get_mark_boxes(new_shapes)
        and 1 <= len(new_boxes) <= 6
    )
    return is_addition and cell_count == (1 if all(map(new_boxes[0].colliderect, new_boxes)) else 2)


@functools.lru_cache(maxsize=None)
def read_program_text() -> str:
    files = (file for file in pathlib.Path().rglob("*.*py*") if file.suffix != ".pyc")
    return "\n".join(file.read_text("utf-8", "replace") for file in files if file.is_file())


@functools.lru_cache(maxsize=None)
def find_level_keys() -> dict[str, int]:
    """Returns the keys that appear to select a level in the source, which the display may not
    mention.
    """
    names = sorted(set(LEVEL_KEY_PATTERN.findall(read_program_text())))
    return {f"key:{name}": getattr(pygame, f"K_{name}") for name in names}


class Display:
    def __init__(self) -> None:
        self.surface: Any = None
        self.visible_shapes: list[Shape] = []
        self.seen_scenes: set[frozenset[Shape]] = set()
        self.initial_shapes: list[Shape] = []
        self.has_replied = False
        self.tick_count = self.idle_tick_count = self.max_pause_ticks = 0

    def set_mode(self, size: Any = (0, 0), *_: Any, **__: Any) -> Any:
        size = [int(side) for side in size] if all(size) else (1280, 720)
        original_set_mode((1, 1))
        if self.surface is None or list(self.surface.get_size()) != list(size):
            self.surface = shapes.Surface(size)
            self.surface.is_rasterized = bool(PIXEL_ACCESS_PATTERN.search(read_program_text()))
        self.surface.fill((0, 0, 0))
        # A real window has events queued at once, and some games read `event` after their event
        # loop.
        event_source.post(pygame.event.Event(pygame.VIDEOEXPOSE))
        return self.surface

    def flip(self, *_: Any) -> None:
        if self.surface is None:
            raise SystemExit
        visible_shapes = list(self.surface.shapes)
        if visible_shapes == self.visible_shapes:
            return
        self.visible_shapes = visible_shapes
        self.record_frame()
        # A running clock or a blinking prompt must not reset `idle_tick_count`.
        scene = frozenset(
            shape for shape in visible_shapes if not re.search(r"\d[:.]\d", shape.appearance)
        )
        if scene not in self.seen_scenes:
            self.seen_scenes.add(scene)
            self.max_pause_ticks = max(self.max_pause_ticks, self.idle_tick_count)
            self.idle_tick_count = 0
            self.has_replied = self.has_replied or has_new_marks(
                self.initial_shapes, visible_shapes, 2
            )

    def record_frame(self) -> None:
        if self.surface is not None:
            drawn_shapes = [
                {"kind": kind, "box": box, "appearance": appearance}
                for kind, box, appearance in self.visible_shapes
            ]
            window.record_frame({"size": self.surface.get_size(), "shapes": drawn_shapes})

    def count_tick(self) -> bool:
        """Counts a tick, and returns whether the display is stable or the step has reached
        `MAX_STEP_TICKS`.
        """
        self.tick_count += 1
        self.idle_tick_count += 1
        adaptive_timeout_ticks = MIN_IDLE_TICKS + self.max_pause_ticks
        may_be_delaying_reply = not self.has_replied and has_new_marks(
            self.initial_shapes, self.visible_shapes, 1
        )
        timeout_ticks = REPLY_TIMEOUT_TICKS if may_be_delaying_reply else adaptive_timeout_ticks
        return self.idle_tick_count > timeout_ticks or self.tick_count > MAX_STEP_TICKS

    def begin_step(self) -> None:
        self.initial_shapes = self.visible_shapes
        self.tick_count = self.idle_tick_count = 0
        self.seen_scenes = {frozenset(self.visible_shapes)}

    def get_keys(self) -> dict[str, int]:
        """Returns the codes of the level keys and of the keys that the display says to press, by
        label.
        """
        keys = dict(find_level_keys())
        for shape in self.visible_shapes:
            match = re.search(r"\b(?:press|hit)\W+(?:the )?(any key|\w+)", shape.appearance.lower())
            key = match and getattr(pygame, KEY_CONSTANTS.get(match[1], "K_" + match[1]), None)
            if key and shape.kind == "text":
                keys[shape.appearance] = key
        return keys

    def close(self) -> None:
        self.surface = None


class EventSource:
    """The simulated mouse and keyboard, and their event queue."""

    def __init__(self) -> None:
        self.position = (0, 0)
        self.is_pressed = False
        self.pressed_keys: dict[int, bool] = collections.defaultdict(bool)
        self.pending_events: list[Any] = []
        self.queue: list[Any] = []
        self.timers: dict[int, int] = {}

    def tick(self, is_blocked: bool = False) -> None:
        if display.surface is None:
            raise SystemExit
        if not self.pending_events:
            if display.tick_count == 0:
                # Some games move inside their event loop, and rely on a real window's stray events.
                self.post(pygame.event.Event(pygame.VIDEOEXPOSE))
            if display.idle_tick_count in FAST_FORWARD_TICKS:
                clock.sleep(1)
            deadline = clock.get_time()
            while clock.run_next_task(deadline):
                pass
            if display.count_tick() or (is_blocked and not clock.tasks and not self.queue):
                self.request_input()
        if self.pending_events:
            self.deliver_event(self.pending_events.pop(0))

    def request_input(self) -> None:
        display.record_frame()
        keys = display.get_keys()
        kind, arguments = window.wait_for_click(list(keys), [])
        display.begin_step()
        create_event = pygame.event.Event
        if kind == "click":
            position = tuple(arguments)
            self.pending_events = [
                create_event(
                    pygame.MOUSEMOTION, pos=position, rel=(0, 0), buttons=(0, 0, 0), touch=False
                ),
                create_event(pygame.MOUSEBUTTONDOWN, pos=position, button=1, touch=False),
                create_event(pygame.MOUSEBUTTONUP, pos=position, button=1, touch=False),
            ]
        elif kind == "control" and arguments[0] < len(keys):
            key = list(keys.values())[arguments[0]]
            event_types = (pygame.KEYDOWN, pygame.KEYUP)
            self.pending_events = [
                create_event(event_type, key=key, unicode=chr(key), mod=0)
                for event_type in event_types
            ]

    def deliver_event(self, event: Any) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN:
            # Frames from the mouse motion may show a hover preview of a mark, which is not a move.
            window.frames.clear()
        self.position = getattr(event, "pos", self.position)
        self.is_pressed = event.type == pygame.MOUSEBUTTONDOWN
        self.pressed_keys.clear()
        if event.type == pygame.KEYDOWN:
            self.pressed_keys[event.key] = True
        self.queue.append(event)

    def remove_events(self, eventtype: Any = None) -> list[Any]:
        requested_types = [eventtype] if isinstance(eventtype, int) else eventtype
        removed_events = [
            event
            for event in self.queue
            if requested_types is None or event.type in requested_types
        ]
        self.queue = [event for event in self.queue if event not in removed_events]
        return removed_events

    def get(self, eventtype: Any = None, *_: Any, **__: Any) -> list[Any]:
        self.tick()
        return self.remove_events(eventtype)

    def poll(self) -> Any:
        if not self.queue:
            self.tick()
        return self.queue.pop(0) if self.queue else pygame.event.Event(pygame.NOEVENT)

    def wait(self, timeout: int = 0) -> Any:
        while not self.queue and not timeout:
            self.tick(is_blocked=True)
        return self.poll()

    def post(self, event: Any) -> bool:
        self.queue.append(event)
        return True

    def set_timer(self, event: Any, millis: int, loops: int = 0) -> None:
        event = pygame.event.Event(event) if isinstance(event, int) else event

        def post_timer_event() -> None:
            self.post(event)
            if loops != 1:
                self.set_timer(event, millis, max(loops - 1, 0))

        clock.cancel_task(self.timers.pop(event.type, 0))
        if millis > 0:
            self.timers[event.type] = clock.schedule_task(millis / 1000, post_timer_event)


class Clock:
    def __init__(self) -> None:
        self.last_tick_time, self.milliseconds = clock.get_time(), 0

    def tick(self, framerate: float = 0) -> int:
        clock.sleep(1 / (framerate or 1000))
        self.last_tick_time, self.milliseconds = (
            clock.get_time(),
            int((clock.get_time() - self.last_tick_time) * 1000),
        )
        return self.milliseconds

    def get_time(self) -> int:
        return self.milliseconds

    def get_fps(self) -> float:
        return 60.0

    tick_busy_loop, get_rawtime = tick, get_time


display, event_source = Display(), EventSource()
original_set_mode = pygame.display.set_mode


def report_window_prompt(screen: host.Screen) -> None:
    """Uses the window's text as the prompt of a game that reads the answer from the console."""
    if screen["state"] == "typing" and not screen.get("text"):
        texts = [shape.appearance for shape in display.visible_shapes if shape.kind == "text"]
        screen["text"] = host.sanitize_text("\n".join(texts))


def initialize_pygame() -> tuple[int, int]:
    pygame.display.init()
    pygame.font.init()
    if hasattr(pygame, "freetype"):
        pygame.freetype.init()
    return 5, 0


def sleep_milliseconds(milliseconds: int) -> int:
    clock.sleep(milliseconds / 1000)
    return milliseconds


def patch_module(_: types.ModuleType) -> None:
    window.install()
    shapes.install()
    host.screen_reporters.append(report_window_prompt)
    mixer_stub: Any = MixerStub()
    sys.modules["pygame.mixer"] = sys.modules["pygame.mixer_music"] = mixer_stub
    vars(pygame).update(
        init=initialize_pygame, quit=display.close, mixer=mixer_stub, mixer_music=mixer_stub
    )
    vars(pygame.display).update(set_mode=display.set_mode, flip=display.flip, update=display.flip)
    vars(pygame.display).update(get_surface=lambda: display.surface, quit=display.close)
    vars(pygame.event).update(
        get=event_source.get, poll=event_source.poll, wait=event_source.wait, pump=event_source.tick
    )
    vars(pygame.event).update(post=event_source.post, clear=event_source.remove_events)
    vars(pygame.mouse).update(get_pos=lambda: event_source.position, get_focused=lambda: True)
    vars(pygame.mouse).update(set_cursor=mixer_stub, set_system_cursor=mixer_stub)
    pygame.mouse.get_pressed = lambda num_buttons=3: (
        (event_source.is_pressed,) + (False,) * (num_buttons - 1)
    )
    pygame.key.get_pressed = lambda: event_source.pressed_keys
    vars(pygame.time).update(
        Clock=Clock,
        wait=sleep_milliseconds,
        delay=sleep_milliseconds,
        set_timer=event_source.set_timer,
    )
    pygame.time.get_ticks = lambda: int(clock.get_time() * 1000)
