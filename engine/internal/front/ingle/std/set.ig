// The methods are in std_table.go.

struct Set<K: Hash + Eq> {
    slots: [Option<K>]
    count: int
}
