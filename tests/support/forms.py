"""A page's forms as a browser would send them, for tests that leave a page open."""

from html.parser import HTMLParser


class Forms(HTMLParser):
    def __init__(self, path, html):
        super().__init__()
        self.path, self.found = path, []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "form":
            self.found.append((attributes.get("action") or self.path, {}))
        elif tag == "select":
            self.select = attributes.get("name")
        elif tag == "option" and "selected" in attributes:
            self.found[-1][1][self.select] = attributes["value"]
        elif tag == "input" and "name" in attributes and self.found:
            if attributes.get("type") != "checkbox":
                self.found[-1][1][attributes["name"]] = attributes.get("value") or ""
            elif "checked" in attributes:
                self.found[-1][1][attributes["name"]] = "on"


class OpenPage:
    """What the client sees at `path` now. Its forms can be sent later, and more than once."""

    def __init__(self, client, path, response=None):
        self.client, self.response = client, response or client.get(path)
        self.text, self.forms = self.response.text, Forms(path, self.response.text).found

    def send(self, url, **typed):
        """Send the form that goes to `url`, or of several the one with this `action`. None clears a field."""
        fields = next(
            fields
            for target, fields in self.forms
            if target.partition("?")[0] == url and fields.get("action") == typed.get("action")
        )
        data = {name: value for name, value in (fields | typed).items() if value is not None}
        return OpenPage(self.client, url, self.client.post(url, data, follow=True))
