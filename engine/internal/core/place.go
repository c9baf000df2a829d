package core

// A Place is where a run fails, as seen from the function that was called
// first. Each is one obligation of that function:
//
//	Site alone     the function's own clause, check or operation
//	Call and Site  a requires clause of the function that Call names is false
//	Call alone     any other failure under that call, a spawned one too
//
// Sites of kind SiteTermination differ. The function's own measures, loops and
// recursion are a Site alone, however deep in the recursion the run fails. An
// endless run of another function is the Call and that function's or loop's
// Endless, and its measure that doesn't fall is the Call alone.
type Place struct {
	Call *Call
	Site *Site
}

// Kind is the obligation's kind as reports spell it.
func (p Place) Kind() string {
	if p.Site == nil {
		return "call"
	}
	return string(p.Site.Kind)
}
