"""The little of AT-SPI, the Linux accessibility bus, that it takes to read a window."""

from jeepney import DBusAddress, HeaderFields, MessageType, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection

ROOT = "/org/a11y/atspi/accessible/root"
ENABLED, SHOWING = 1 << 8, 1 << 25
FIELDS = {"text", "spin box", "combo box"}
NOT_ENTERED = FIELDS | {"tree", "table", "list", "menu bar", "scroll bar"}


class Reader:
    def __init__(self, session_bus):
        with open_dbus_connection(session_bus) as session:
            launcher = DBusAddress("/org/a11y/bus", "org.a11y.Bus", "org.a11y.Bus")
            (address,) = session.send_and_get_reply(new_method_call(launcher, "GetAddress")).body
        self._bus = open_dbus_connection(address)

    def ask(self, messages):
        """Sends them all before it waits. None stands for an error, as from a widget now gone."""
        serials = [next(self._bus.outgoing_serial) for _ in messages]
        for message, serial in zip(messages, serials, strict=True):
            self._bus.send(message, serial)
        answers = {}
        while len(answers) < len(serials):
            reply = self._bus.receive(timeout=60)
            serial = reply.header.fields.get(HeaderFields.reply_serial)
            if serial in serials:
                good = reply.header.message_type == MessageType.method_return and reply.body
                answers[serial] = reply.body[0] if good else None
        return [answers[serial] for serial in serials]

    def application(self, pid):
        """The root of that process's windows, once it has one."""
        for name in self.ask([message_bus.ListNames()])[0]:
            if self.ask([message_bus.GetConnectionUnixProcessID(name)]) == [pid]:
                root = Node(self, name, ROOT)
                return root if root.children() else None
        return None


class Node:
    def __init__(self, reader, owner, path):
        self._reader, self._owner, self._path = reader, owner, path
        self.role = self.name = self.description = ""
        self._found = {}

    def _call(self, method, signature=None, *body, interface="org.a11y.atspi.Accessible"):
        address = DBusAddress(self._path, self._owner, interface)
        return new_method_call(address, method, signature, body)

    def _property(self, name, of="org.a11y.atspi.Accessible"):
        return self._call("Get", "ss", of, name, interface="org.freedesktop.DBus.Properties")

    def _one(self, message):
        return self._reader.ask([message])[0]

    def _nodes(self, references):
        return [Node(self._reader, self._owner, path) for _, path in references or []]

    def _showing(self, nodes):
        """Those on the screen, with their names read afresh."""
        states = self._reader.ask([node._call("GetState") for node in nodes])
        nodes = [n for n, state in zip(nodes, states, strict=True) if state and state[0] & SHOWING]
        roles = self._reader.ask([node._call("GetRoleName") for node in nodes])
        names = self._reader.ask([node._property("Name") for node in nodes])
        for node, role, name in zip(nodes, roles, names, strict=True):
            node.role, node.name = role, name[1] if name else ""
            if role in FIELDS:
                node.description = (node._one(node._property("Description")) or ["", ""])[1]
        return nodes

    def _walk(self):
        level = self.children()
        while level:
            # Qt keeps the panel behind a tab "showing", but moves it off the screen.
            level = [n for n in self._showing(level) if n.role != "frame" or n.extents()[0] >= 0]
            yield from level
            parents = [node for node in level if node.role not in NOT_ENTERED]
            lists = self._reader.ask([node._call("GetChildren") for node in parents])
            level = [child for references in lists for child in self._nodes(references)]

    def _matches(self, pattern, role):
        if role == "field":
            return self.role in FIELDS and pattern.match(self.description)
        return role in (None, self.role) and pattern.match(self.name)

    def children(self):
        return self._nodes(self._one(self._call("GetChildren")))

    def shown_children(self):
        return self._showing(self.children())

    def find(self, pattern, role):
        # A walk takes hundreds of calls, so look first where things were found before.
        known = [n for n in self._showing(list(self._found.values())) if n._matches(pattern, role)]
        if known and known[0].extents()[0] >= 0:
            return known[0]
        node = next((node for node in self._walk() if node._matches(pattern, role)), None)
        if node:
            self._found[node._path] = node
        return node

    def names(self):
        return [f"{node.role}: {node.name}" for node in self._walk() if node.name]

    def enabled(self):
        return bool((self._one(self._call("GetState")) or [0])[0] & ENABLED)

    def extents(self):
        call = self._call("GetExtents", "u", 0, interface="org.a11y.atspi.Component")
        return self._one(call) or (-1, -1, 0, 0)

    def text(self):
        return self._one(self._call("GetText", "ii", 0, -1, interface="org.a11y.atspi.Text"))

    def cells(self):
        cells = self.children()
        names = self._reader.ask([cell._property("Name") for cell in cells])
        for cell, name in zip(cells, names, strict=True):
            cell.name = name[1] if name else ""
        return cells

    def rows(self):
        """A table's text, without its heading."""
        columns = self._one(self._property("NColumns", of="org.a11y.atspi.Table"))[1]
        names = [cell.name for cell in self.cells()]
        return [names[first : first + columns] for first in range(columns, len(names), columns)]
