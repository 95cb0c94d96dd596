"""Choose what members do next, from the bot's own commands and the controls on its cards."""

from discord import ButtonStyle

from tests.support.cards import BUTTON, STRING_SELECT, Card, Modal, walk_components

# These would change which table a channel belongs to, which the invariants take as given.
_EXCLUDED_COMMANDS = frozenset({"/table create", "/table link", "/table unlink"})
_COMMAND_WEIGHTS = {
    "/roll": 6,
    "/track": 5,
    "/gm adjust": 5,
    "/roll-stats": 4,
    "/initiative": 3,
    "/privacy": 2,
    "/dice log": 3,
    "/gm call": 2,
    "/gm grant": 2,
    "/gm level-up": 2,
    "/table delete": 0.2,
}
"""Any other command has the weight 1."""
_ROUTE_WEIGHTS = {"undo": 4, "fight.join": 4, "fight.next": 4, "call.answer": 4, "fight.end": 0.3}
_FAULTS = (
    ("POST", "/interactions/*/*/callback", 404, 10062),
    ("POST", "/interactions/*/*/callback", 400, 200000),
    ("POST", "/webhooks/*/*", 401, 50027),
    ("POST", "/channels/*/messages", 403, 50013),
    ("PATCH", "/channels/*/messages/*", 403, 50001),
    ("PATCH", "/webhooks/*", 404, 10015),
)
_MAX_FLOW_LENGTH = 14


class RandomActions:
    def __init__(self, environment, session, inputs, random, members):
        self._environment = environment
        self._session = session
        self._inputs = inputs
        self._random = random
        self._members = members
        self._commands = {
            f"/{command.qualified_name}": command
            for command in environment.bot.tree.walk_commands()
            if hasattr(command, "parameters")
            and f"/{command.qualified_name}" not in _EXCLUDED_COMMANDS
        }

    async def perform_action(self):
        weights_by_action = {
            self._start_command_flow: 45,
            self._use_public_card: 30,
            self._use_old_private_card: 5,
            self._use_outdated_card: 5,
            self._create_character: 5,
            self._play_fight: 2,
            self._roll_and_read_log: 4,
            self._damage_and_adjust: 3,
            self._erase_member: 2,
            self._schedule_fault: 5,
            self._delete_public_card: 1,
            self._restart_bot: 0.5,
        }
        [action] = self._random.choices(list(weights_by_action), weights_by_action.values())
        await action()

    async def run_command(self, member, name, /, **options):
        return await self._session.run_step(
            member, name, member.run_command(name, **options), options or ""
        )

    async def create_character(self, member, **options):
        """Run /roll-stats, and prefer the controls that advance the draft."""
        if not options and self._random.random() < 0.7:
            options = {"system": "eightfold", "method": "roll"}
        card = await self.run_command(member, "/roll-stats", **options)
        for _ in range(2 * _MAX_FLOW_LENGTH):
            if not (isinstance(card, Card) and (controls := _list_controls(card))):
                return
            card = self._session.cards[card.id]
            weights = [_get_progress_weight(control) for control in controls]
            [control] = self._random.choices(controls, weights)
            card = await self._use_control(member, card, control)
            if not control["custom_id"].startswith("draft.") or "Post" in control.get("label", ""):
                return

    async def _create_character(self):
        characters = self._session.snapshot.characters.values()
        active_ids = {character.player_id for character in characters if character.active}
        member = self._choose_member(gm_weight=0.1)
        if member.id not in active_ids:
            await self.create_character(member)

    async def _play_fight(self):
        """Open a fight, and use the controls of the cards that it posts, except End."""
        card = await self.run_command(self._environment.gm, "/initiative")
        for _ in range(_MAX_FLOW_LENGTH if isinstance(card, Card) else 0):
            cards = [
                candidate
                for candidate in self._session.cards.values()
                if candidate.id >= card.id and not candidate.is_ephemeral
                if _list_controls(candidate)
            ]
            if cards:
                source_card, control = self._choose_control(cards)
                if control.get("label") != "End":
                    member = self._choose_viewer(source_card)
                    response = await self._use_control(member, source_card, control)
                    await self._continue_flow(member, response, probability=0.5)

    async def _roll_and_read_log(self):
        await self._run_random_command(self._choose_member(gm_weight=4), "/roll")
        reader = self._choose_member(gm_weight=0)
        await self._continue_flow(reader, await self.run_command(reader, "/dice log"))

    async def _damage_and_adjust(self):
        """Change a resource and then its maximum, which independent commands rarely do."""
        gm, random = self._environment.gm, self._random
        characters = self._session.snapshot.characters.values()
        if not (candidates := [c for c in characters if c.active and c.evaluator.resources]):
            return
        character = random.choice(candidates)
        resource, target = next(iter(character.evaluator.resources)), str(character.id)
        change = random.choice(("-2", "-5", "-1d4"))
        card = await self.run_command(
            gm, "/track", resource=resource, change=change, character=target
        )
        await self._continue_flow(gm, card, probability=0.3)
        options = {"name": resource, "change": random.choice(("-3", "+10")), "reason": "Curse"}
        card = await self.run_command(gm, "/gm adjust", character=target, **options)
        await self._continue_flow(gm, card, probability=0.5)

    async def _erase_member(self):
        member = self._choose_member(gm_weight=0.3)
        card = await self.run_command(member, "/privacy")
        for label in ("Erase my data", "Erase"):
            if isinstance(card, Card) and label in card.button_labels:
                card = self._session.cards[card.id]
                card = await self._use_control(member, card, card.get_button(label))
        await self.create_character(member)

    async def _start_command_flow(self):
        names = list(self._commands)
        weights = [
            _COMMAND_WEIGHTS.get(name, 1) * (1 if self._session.attempt_counts[name] else 3)
            for name in names
        ]
        [name] = self._random.choices(names, weights)
        member = self._choose_member(gm_weight=20 if name.startswith(("/gm", "/table")) else 1)
        await self._continue_flow(member, await self._run_random_command(member, name))

    async def _run_random_command(self, member, name):
        async def get_suggestions(option, other_options):
            action = member.get_suggestion_values(name, option, "", **other_options)
            return await self._session.run_step(member, f"{name} {option}:", action)

        options = await self._inputs.generate_options(member, self._commands[name], get_suggestions)
        return await self.run_command(member, name, **options)

    async def _continue_flow(self, member, response, probability=0.7):
        """Keep using the card that the bot answered with, as a user does."""
        for _ in range(_MAX_FLOW_LENGTH):
            if not isinstance(response, Card) or self._random.random() > probability:
                return
            card = self._session.cards.get(response.id)
            if not (card and _list_controls(card)):
                return
            if not card.is_ephemeral and self._random.random() < 0.5:
                member = self._choose_viewer(card)
            response = await self._use_control(member, *self._choose_control([card]))

    async def _use_public_card(self):
        await self._use_any_card([c for c in self._session.cards.values() if not c.is_ephemeral])

    async def _use_old_private_card(self):
        await self._use_any_card([c for c in self._session.cards.values() if c.is_ephemeral])

    async def _use_outdated_card(self):
        cards = self._session.outdated_cards[-20:]
        await self._use_any_card([card for card in cards if card.id in self._session.cards])

    async def _use_any_card(self, cards):
        if cards := [card for card in cards if _list_controls(card)][-30:]:
            card, control = self._choose_control(cards)
            member = self._choose_viewer(card)
            await self._continue_flow(member, await self._use_control(member, card, control))

    async def _schedule_fault(self):
        self._session.pending_fault = self._random.choice(_FAULTS)

    async def _delete_public_card(self):
        if cards := [card for card in self._session.cards.values() if not card.is_ephemeral]:
            card = self._session.cards.pop(self._random.choice(cards[-10:]).id)
            self._environment.delete_card(card)

    async def _restart_bot(self):
        await self._environment.restart_bot()

    def _choose_control(self, cards):
        """Return a (card, control). The fewer uses its route has had, the likelier it is."""
        pairs = [(card, control) for card in cards for control in _list_controls(card)]
        routes = [_get_route(control) for _, control in pairs]
        counts = self._session.attempt_counts
        weights = [
            1 / (2 + counts[route]) / routes.count(route) * _ROUTE_WEIGHTS.get(route, 1)
            for route in routes
        ]
        return self._random.choices(pairs, weights)[0]

    def _choose_member(self, gm_weight, candidates=None):
        candidates = candidates or self._members
        gm_id, main_channel = self._environment.gm.id, self._environment.channel
        weights = [
            (gm_weight if member.id == gm_id else 1)
            * (1 if member.channel is main_channel else 0.2)
            for member in candidates
        ]
        return self._random.choices(candidates, weights)[0]

    def _choose_viewer(self, card):
        viewers = [member for member in self._members if member.channel.id == card.channel_id]
        if card.is_ephemeral:
            user_id = int(card.payload["interaction_metadata"]["user"]["id"])
            return next(member for member in viewers if member.id == user_id)
        return self._choose_member(gm_weight=3, candidates=viewers)

    async def _use_control(self, member, card, control):
        """Use `control`, submit any modal that it opens, and return the last response."""
        route, values = _get_route(control), None
        if control["type"] != BUTTON:
            values = self._inputs.generate_selection(control)
            if control["type"] == STRING_SELECT:
                values = [option["value"] for option in values]
        action = member.send_component(control["custom_id"], source_card=card, values=values)
        response = await self._session.run_step(
            member, route, action, values or "", source_card=card, component=control
        )
        if not isinstance(response, Modal):
            return response
        values = self._inputs.generate_modal_values(response)
        action = member.submit_modal(response, values)
        return await self._session.run_step(member, f"{route} form", action, values)


def _list_controls(card):
    return [
        component
        for component in walk_components(card.payload["components"])
        if "custom_id" in component and not component.get("disabled")
    ]


def _get_route(control):
    return control["custom_id"].partition(":")[0]


def _get_progress_weight(control):
    if control["type"] == STRING_SELECT:
        return 0.3 if any(option.get("default") for option in control["options"]) else 8
    is_primary = control.get("style") in (ButtonStyle.primary.value, ButtonStyle.success.value)
    return 10 if is_primary else 0.2 if _get_route(control) == "draft.restart" else 1
