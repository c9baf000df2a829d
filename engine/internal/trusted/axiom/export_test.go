package axiom

// Laws is one more than the last Law.
const Laws = len(laws)
