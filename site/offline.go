package site

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"github.com/proviso-verify/proviso/site/internal/manifest"
)

// largestOfflineFile keeps an author's videos and archives out of every reader's cache.
const largestOfflineFile = 2 << 20

// versionQuery ties an address to one file's contents, so that no cache can give a
// page the image of another edition. The service worker forms the same query.
func versionQuery(contents []byte) string { return "v=" + digest(contents)[:16] }

// listOfflineFiles gives the service worker the address and digest of each file
// to keep. Any change to the site thus changes the worker, and browsers update it.
func (g *generator) listOfflineFiles() error {
	digests := map[string]string{}
	for name, contents := range g.site {
		if name == manifest.ServiceWorker || name == notFoundFile || len(g.book.linked[name]) > largestOfflineFile {
			continue
		}
		if path.Base(name) == indexFile {
			name = strings.TrimSuffix(name, indexFile)
		}
		digests[name] = digest(contents)
	}
	digests[g.assets.Wasm] = g.assets.WasmDigest // the worker keeps it unzipped, however it came
	list, err := json.Marshal(digests)
	g.site[manifest.ServiceWorker] = fmt.Appendf(nil, "const SITE_FILES = %s;\n%s", list, g.site[manifest.ServiceWorker])
	return err
}
