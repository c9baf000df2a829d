// The methods are in std_table.go.

struct MapEntry<K, V> {
    key: K
    val: V
}

struct Map<K: Hash + Eq, V> {
    buckets: [Option<MapEntry<K, V>>]
    count: int
}
