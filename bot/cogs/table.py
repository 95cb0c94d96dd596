"""The /table command group."""

from discord import AppCommandOptionType, Attachment, ChannelType, Interaction, app_commands
from discord.app_commands import AppCommandChannel, Choice, Transform, Transformer
from discord.ext import commands

from bot.features.tables.handlers import campaigns as campaigns_handlers
from bot.features.tables.handlers import deletion as deletion_handlers
from bot.features.tables.handlers import table_export as table_export_handlers
from bot.features.tables.handlers import table_import as table_import_handlers
from bot.features.tables.handlers import table_settings as table_settings_handlers
from bot.ui.choice_labels import bind_autocomplete
from bot.ui.dispatcher import dispatch_autocomplete, dispatch_command
from bot.ui.installs import restrict_to_servers
from rules.table.settings_changes import NamedId

_CHANNELS_REASON = "it is about that server's channels"
_CHANNEL_DESCRIPTION = "A channel or a category. By default, this channel"


async def _autocomplete_table(interaction: Interaction, input_text: str) -> list[Choice[str]]:
    return await dispatch_autocomplete(
        interaction, campaigns_handlers.get_table_choices, input_text
    )


class _ChannelOrCategoryTransformer(Transformer):
    @property
    def type(self) -> AppCommandOptionType:
        return AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[ChannelType]:
        return [
            ChannelType[type_name] for type_name in ("text", "news", "forum", "voice", "category")
        ]

    async def transform(self, _: Interaction, channel: AppCommandChannel, /) -> NamedId:
        return NamedId(channel.id, channel.name)


ChannelOption = Transform[NamedId, _ChannelOrCategoryTransformer]


class TableCog(commands.GroupCog, name="table", description="Campaigns and their house rules"):
    @app_commands.command(
        name="settings", description="Name the GMs, and set the game and house rules"
    )
    async def show_settings(self, interaction: Interaction) -> None:
        await dispatch_command(interaction, table_settings_handlers.open_settings)

    @restrict_to_servers(_CHANNELS_REASON)
    @app_commands.command(name="create", description="Give this channel its own campaign")
    @app_commands.describe(name="By default, the channel's")
    async def create_table(self, interaction: Interaction, name: str | None = None) -> None:
        await dispatch_command(interaction, campaigns_handlers.handle_create_command, name)

    @restrict_to_servers(_CHANNELS_REASON)
    @app_commands.command(name="link", description="Add a channel or a category to a table")
    @app_commands.describe(table="By default, this channel's", channel=_CHANNEL_DESCRIPTION)
    @bind_autocomplete(table=_autocomplete_table)
    async def link_channel(
        self,
        interaction: Interaction,
        table: str | None = None,
        channel: ChannelOption | None = None,
    ) -> None:
        await dispatch_command(interaction, campaigns_handlers.handle_link_command, table, channel)

    @restrict_to_servers(_CHANNELS_REASON)
    @app_commands.command(
        name="unlink", description="Take a channel or a category away from its table"
    )
    @app_commands.describe(channel=_CHANNEL_DESCRIPTION)
    async def unlink_channel(
        self, interaction: Interaction, channel: ChannelOption | None = None
    ) -> None:
        await dispatch_command(interaction, campaigns_handlers.handle_unlink_command, channel)

    @restrict_to_servers(_CHANNELS_REASON)
    @app_commands.command(name="list", description="See this server's tables and their channels")
    async def list_tables(self, interaction: Interaction) -> None:
        await dispatch_command(interaction, campaigns_handlers.show_table_list)

    @app_commands.command(name="export", description="Download everything at this table")
    async def export_table(self, interaction: Interaction) -> None:
        await dispatch_command(interaction, table_export_handlers.export_table)

    @app_commands.command(name="import", description="Load an exported table into this empty one")
    @app_commands.describe(file="A ZIP from /table export. Send several parts one at a time")
    async def import_table(self, interaction: Interaction, file: Attachment) -> None:
        await dispatch_command(interaction, table_import_handlers.handle_import_command, file)

    @app_commands.command(
        name="delete", description="Delete this table, with its characters and log"
    )
    async def delete_table(self, interaction: Interaction) -> None:
        await dispatch_command(interaction, deletion_handlers.show_deletion_confirmation)
