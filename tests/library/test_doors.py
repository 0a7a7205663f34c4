import anyio
from mcp import Client, StdioServerParameters

from support.command import command
from support.installation import COMMAND


def test_the_command_line(layer, books):
    assert "Read 5" in command(layer, "library", "add", books).stdout
    found = command(layer, "library", "search", "spare spoke", "-hub").stdout
    assert "Touring, by Ida Moss" in found and "chapter 1" in found
    asked = ("library", "search", "tents", "--phrasing", "wild camping")
    assert "Lacks: tents" in command(layer, *asked).stdout
    assert "no option --limt" in command(layer, *asked, "--limt", "3").stderr
    malformed = command(layer, "library", "search", '"open')
    assert (malformed.returncode, "never closed" in malformed.stderr) == (2, True)


def test_a_book_cannot_drive_the_terminal(layer, tmp_path):
    (tmp_path / "odd").mkdir()
    (tmp_path / "odd/a\x1b[2J\u202eb.txt").write_text("Spoke\x1b]0;x\x07 \u202etension\x9b")
    (tmp_path / "odd/c\x1b[2J\nRead 9.jpg").touch()
    asked = (["add", tmp_path / "odd"], ["search", "spoke"], ["get", "1"], ["read", "1"], ["list"])
    shown = "".join(command(layer, "library", *words).stdout for words in asked)
    assert "tension" in shown and "\nRead 9" not in shown and shown.replace("\n", "").isprintable()


def test_mcp_tools_read_only_what_was_added(layer, library, books, serve):
    library.add(str(books / "touring.epub"))
    site = serve({})

    async def research():
        arguments = [*COMMAND[1:], "library", "mcp"]
        server = StdioServerParameters(command=COMMAND[0], args=arguments, env=layer.env)
        async with Client(server) as client:
            assert len((await client.list_tools()).tools) == 4
            found = await client.call_tool(
                "library_search", {"query": "tents", "phrasings": ["camps"]}
            )
            book = found.structured_content["results"][0]["id"]
            read = await client.call_tool("library_read", {"source": int(book), "locators": "ch2"})
            assert read.structured_content["passages"][0]["text"] == "Wild camps."
            for tool, refused in [
                ("library_read", {"source": str(books / "notes.txt")}),
                ("library_get", {"url": (books / "notes.txt").as_uri()}),
                ("library_get", {"url": site.url}),
            ]:
                assert (await client.call_tool(tool, refused)).is_error

    anyio.run(research)
    assert site.requests == []
