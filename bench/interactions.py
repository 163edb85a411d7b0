"""What Discord sends when someone uses a command, types in an option or presses a button."""

COMMAND, COMPONENT, AUTOCOMPLETE = 2, 3, 4
SLASH, SUBCOMMAND, GROUP, BUTTON = 1, 1, 2, 2


def slash_commands(registered):
    """By its whole name, the path of each command from its root."""
    found = {}

    def walk(*path):
        branches = [each for each in path[-1].get("options", ()) if each["type"] in (SUBCOMMAND, GROUP)]
        for branch in branches:
            walk(*path, branch)
        if not branches:
            found[" ".join(step["name"] for step in path)] = path

    for command in registered:
        if command["type"] == SLASH:
            walk(command)
    return found


def options_of(path):
    return {option["name"]: option for option in path[-1].get("options", ())}


def command_data(path, values, attachments, focused):
    declared = options_of(path)
    values = values | {name: attachment["id"] for name, attachment in attachments.items()}
    options = [
        {"name": name, "type": declared[name]["type"], "value": value, "focused": name == focused}
        for name, value in values.items()
    ]
    for step in reversed(path[1:]):
        options = [{"name": step["name"], "type": step["type"], "options": options}]
    resolved = {"attachments": {attachment["id"]: attachment for attachment in attachments.values()}}
    return {"id": path[0]["id"], "name": path[0]["name"], "type": SLASH, "options": options, "resolved": resolved}


def button_data(answer):
    """For the first button of an answer."""
    return {"component_type": BUTTON, "custom_id": answer["components"][0]["components"][0]["custom_id"]}
