package system

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/front/load"
)

func TestAFolderPastALimitIsRefused(t *testing.T) {
	folder := t.TempDir()
	for i := range 1 + load.MaxTotalBytes>>20 {
		path := filepath.Join(folder, strconv.Itoa(i)+".ig")
		if os.WriteFile(path, nil, 0o644) != nil || os.Truncate(path, 1<<20) != nil {
			t.Fatal("can't make", path)
		}
	}
	for want, l := range map[string]*Listing{"limit of 64 MiB": {}, "limit of 10000": {Inputs: make([]Input, load.MaxFiles)}} {
		before := len(l.Inputs)
		l.seen = map[string]bool{}
		if l.walk(folder); len(l.Inputs) != before+1 || !strings.Contains(l.Inputs[before].Err.Error(), want) {
			t.Errorf("got %v, want the %s", l.Inputs[before:], want)
		}
	}
}
