"""Act outside the servers that installed the bot, under Discord's limits for user installs."""

from tests.support.environment import SimulatedMember


class DirectMessageUser(SimulatedMember):
    """A user in their direct messages with the bot."""

    async def run_command(self, command, /, **options):
        await self.actor.slash(command.lstrip("/"), **options)
        return self._simulator.get_response(self.id)

    async def get_suggestion_values(self, command, option, input_text="", /, **other_options):
        await self.actor.autocomplete(command.lstrip("/"), option, input_text, **other_options)
        return {choice["name"]: choice["value"] for choice in self._simulator.get_response(self.id)}


def open_direct_message(environment, member):
    user = member.actor.user
    environment.simulator.user_install_owners[user.dm_channel.id] = user.id
    return DirectMessageUser(environment, user, user.dm_channel)


def visit_server_without_bot(environment, member):
    """Return `member` in a new server, whose interactions only their user install authorizes."""
    channel = environment.add_server("No Bot Here").channel
    environment.simulator.user_install_owners[channel.id] = member.id
    return member.copy_for_channel(channel)
