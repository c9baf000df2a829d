package compile

import (
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/front/load"
)

func TestAFileLowersAlikeWhoeverImportsIt(t *testing.T) {
	const label = "module label\nexport func tag(name: string) -> string = \"id-\" ++ name\n"
	const scan = "import std/string (startsWith)\nimport label (tag)\nfunc known() -> bool = startsWith(tag(\"ab\"), \"v\")\n"
	importer, imported := Read("scan.ail", scan, ""), Read("label.ail", label, "")
	if Together(load.NewProject(load.Tree{}), importer, imported); len(importer.Problems()) > 0 {
		t.Fatal(importer.Problems())
	}
	if got, want := imported.Funcs[0].Dump(), Load("label.ail", label, "").Funcs[0].Dump(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
