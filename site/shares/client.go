package shares

import (
	"net/http"
	"net/netip"
	"path"
	"slices"
	"strings"
)

// clientOf names a request's sender. One subscriber has a whole IPv6 /64.
//
// Each proxy appends to X-Forwarded-For the address that it heard from. Anyone can write
// what comes before that, so the header is read from its end, and only past trusted proxies.
func clientOf(request *http.Request, proxies []netip.Prefix) string {
	address, ok := parseAddress(request.RemoteAddr)
	if !ok {
		return "unknown"
	}
	isProxy := func(network netip.Prefix) bool { return network.Contains(address) }
	for _, hop := range slices.Backward(strings.Split(strings.Join(request.Header.Values("X-Forwarded-For"), ","), ",")) {
		earlier, ok := parseAddress(strings.TrimSpace(hop))
		if !ok || !slices.ContainsFunc(proxies, isProxy) {
			break
		}
		address = earlier
	}
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}

// pathPrefix is the path that a trusted proxy serves the site under, or "".
func pathPrefix(request *http.Request, proxies []netip.Prefix) string {
	address, _ := parseAddress(request.RemoteAddr)
	if !slices.ContainsFunc(proxies, func(network netip.Prefix) bool { return network.Contains(address) }) {
		return ""
	}
	return strings.TrimSuffix(path.Clean("/"+request.Header.Get("X-Forwarded-Prefix")), "/")
}

// parseAddress reads an IP address, with or without a port.
func parseAddress(text string) (netip.Addr, bool) {
	address, err := netip.ParseAddr(text)
	if withPort, portErr := netip.ParseAddrPort(text); portErr == nil {
		address, err = withPort.Addr(), nil
	}
	return address.Unmap().WithZone(""), err == nil
}
