package shares

// The routes are tested on both real hosts, by web/test/short-links.test.js.

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/proviso-verify/proviso/site/permalink"
)

func TestPreviewsShowTheFunctionAndTheCall(t *testing.T) {
	for _, c := range []struct {
		link               permalink.Link
		title, description string
	}{
		{permalink.Link{Dialect: "ingle", Source: "fn f() {}"},
			"A program in Ingle", "Open it to check its contracts in your browser."},
		{permalink.Link{Dialect: "ingle", Source: "// fn f is last\nfn ff() { f() }\nfn f() {\n\tg()\n}", Function: "f", Args: []string{}},
			"f() in Ingle", "Open it to run f() in your browser. fn f() { g() }"},
		{permalink.Link{Dialect: "ingle", Source: "struct S {\n  fn get(self) {}", Function: "S.get"},
			"S.get in Ingle", "Open it to check S.get in your browser. fn get(self) {}"},
		{permalink.Link{Dialect: "ailang", Source: "module m\nexport func sub(a: int, b: int)", Function: "sub", Args: []string{"0", "1"}},
			"sub(0, 1) in AILANG", "Open it to run sub(0, 1) in your browser. export func sub(a: int, b: int)"},
		{permalink.Link{Dialect: "calor", Source: "§M{m1:M}\n  §F{f1:Div:pub} (i32:a)", Function: "Div"},
			"Div in Calor", "Open it to check Div in your browser. §F{f1:Div:pub} (i32:a)"},
		{permalink.Link{Dialect: "calor", Function: strings.Repeat("é", 99)},
			strings.Repeat("é", 59) + "… in Calor", "Open it to check " + strings.Repeat("é", 59) + "… in your browser."},
	} {
		if title, description := describe(c.link); title != c.title || description != c.description {
			t.Errorf("got %q and %q, want %q and %q", title, description, c.title, c.description)
		}
	}
}

func TestThePolicyAllowsOnlyThePagesOwnStyle(t *testing.T) {
	response := httptest.NewRecorder()
	Service{}.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/s/short", nil))
	_, rest, found := strings.Cut(response.Body.String(), "<style>")
	sheet, _, _ := strings.Cut(rest, "</style>")
	sum := sha256.Sum256([]byte(sheet))
	want := "style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "';"
	if got := response.Header().Get("Content-Security-Policy"); !found || !strings.Contains(got, want) {
		t.Errorf("the policy %q lacks %q", got, want)
	}
}

func TestClientsAreAddressesOrSubscribers(t *testing.T) {
	for remote, want := range map[string]string{
		"192.0.2.1:5000":             "192.0.2.1",
		"192.0.2.1":                  "192.0.2.1",
		"[::ffff:192.0.2.1]:5000":    "192.0.2.1",
		"[2001:db8:0:1:a:b:c:d]:443": "2001:db8:0:1::/64",
		"2001:db8:0:1::2":            "2001:db8:0:1::/64",
		"":                           "unknown",
	} {
		request := &http.Request{RemoteAddr: remote, Header: http.Header{"X-Forwarded-For": {"192.0.2.9"}}}
		if got := clientOf(request, nil); got != want {
			t.Errorf("%q: got %q, want %q", remote, got, want)
		}
	}
}

func TestOnlyTrustedProxiesNameTheClient(t *testing.T) {
	proxies := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}
	for _, c := range []struct {
		remote    string
		forwarded []string
		want      string
	}{
		{"10.0.0.1:80", []string{"192.0.2.9"}, "192.0.2.9"},
		{"10.0.0.1:80", []string{"198.51.100.1, 192.0.2.9:5000 , 10.0.0.2"}, "192.0.2.9"},
		{"10.0.0.1:80", []string{"198.51.100.1", "2001:db8::1"}, "2001:db8::/64"},
		{"10.0.0.1:80", []string{"192.0.2.9, unknown"}, "10.0.0.1"},
		{"10.0.0.1:80", nil, "10.0.0.1"},
		{"192.0.2.1:80", []string{"192.0.2.9, 10.0.0.2"}, "192.0.2.1"},
	} {
		request := &http.Request{RemoteAddr: c.remote, Header: http.Header{"X-Forwarded-For": c.forwarded}}
		if got := clientOf(request, proxies); got != c.want {
			t.Errorf("%s for %q: got %q, want %q", c.remote, c.forwarded, got, c.want)
		}
	}
}

func TestOnlyTrustedProxiesAddToAShortLinksPath(t *testing.T) {
	service := Service{Proxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}}
	for remote, want := range map[string]string{"10.0.0.1:80": "http://host/book/s/id", "192.0.2.1:80": "http://host/s/id"} {
		request := httptest.NewRequest(http.MethodPost, "http://host/api/shares", nil)
		request.RemoteAddr = remote
		request.Header.Set("X-Forwarded-Prefix", "/book/")
		if got := service.shortURL(request, "id"); got != want {
			t.Errorf("from %s: got %q, want %q", remote, got, want)
		}
	}
}

func TestAMissingShareIsBlamedOnWhatCouldHaveCausedIt(t *testing.T) {
	whole := strings.Repeat("0", idLength)
	for _, c := range []struct {
		id   string
		lags bool
		want string
	}{{whole[1:], true, "cut off"}, {whole, true, "try again shortly"}, {whole, false, "is whole"}} {
		response := httptest.NewRecorder()
		Service{Store: brokenStore(func() {}), Lags: c.lags}.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/s/"+c.id, nil))
		if response.Code != http.StatusNotFound || !strings.Contains(response.Body.String(), c.want) {
			t.Errorf("got %d %s, want %q", response.Code, response.Body, c.want)
		}
	}
}

// A brokenStore does the same thing whatever it is asked.
type brokenStore func()

func (b brokenStore) Put(_, _ string) error      { b(); return nil }
func (b brokenStore) Get(string) (string, error) { b(); return "", nil }

func TestAHostsFailureIsLoggedAndAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		allow := func(string) time.Duration { return 0 }
		hangs := Service{Store: brokenStore(func() { <-t.Context().Done() }), Wait: allow}
		for _, c := range []struct {
			service     Service
			request     string
			status      int
			told, cause string
		}{
			{hangs, "POST /api/shares", 503, "could not store", "no answer in 10s"},
			{hangs, "GET /s/" + strings.Repeat("0", idLength), 503, "could not read", "no answer in 10s"},
			{Service{Store: brokenStore(func() { panic("a detail") }), Wait: allow}, "POST /api/shares", 503, "could not store", "a detail"},
			{Service{Wait: func(string) time.Duration { panic("a detail") }}, "POST /api/shares", 500, "service failed", "a detail"},
		} {
			var logged string
			c.service.Log = func(message string) { logged = message }
			method, path, _ := strings.Cut(c.request, " ")
			response := httptest.NewRecorder()
			c.service.ServeHTTP(response, httptest.NewRequest(method, path, strings.NewReader(`{"source":"","dialect":"ingle"}`)))
			body := response.Body.String()
			if response.Code != c.status || !strings.Contains(body, c.told) || strings.Contains(body, c.cause) || !strings.Contains(logged, c.cause) {
				t.Errorf("%s: got %d %s, and it logged %q", c.request, response.Code, body, logged)
			}
		}
	})
}
