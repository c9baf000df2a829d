enum Edit {
    Keep(text: string)
    Add(text: string)
    Remove(text: string)
}

// Entry [i][j] is the length of a longest common subsequence of the last i lines of a and the last j of b.
fn _common(a: [string], b: [string]) -> [[int]] {
    var rows: [[int]] = []
    for i in 0..a.len() + 1 {
        var row: [int] = []
        for j in 0..b.len() + 1 {
            if i == 0 || j == 0 {
                row.append(0)
            } else if a[a.len() - i] == b[b.len() - j] {
                row.append(wrapping_add(rows[i - 1][j - 1], 1))
            } else if rows[i - 1][j] > row[j - 1] {
                row.append(rows[i - 1][j])
            } else {
                row.append(row[j - 1])
            }
        }
        rows.append(row)
    }
    return rows
}

fn diff_lines(a: [string], b: [string]) -> [Edit] {
    let common = _common(a, b)
    var edits: [Edit] = []
    var i = a.len()
    var j = b.len()
    loop {
        if i > 0 && j > 0 && a[a.len() - i] == b[b.len() - j] {
            edits.append(Keep(a[a.len() - i]))
            i -= 1
            j -= 1
        } else if i > 0 && (j == 0 || common[i - 1][j] >= common[i][j - 1]) {
            edits.append(Remove(a[a.len() - i]))
            i -= 1
        } else if j > 0 {
            edits.append(Add(b[b.len() - j]))
            j -= 1
        } else {
            return edits
        }
    }
}

fn added_count(edits: [Edit]) -> int {
    var count = 0
    for edit in edits {
        match edit {
            case Add(_) { count += 1 }
            case _ { }
        }
    }
    return count
}

fn removed_count(edits: [Edit]) -> int {
    var count = 0
    for edit in edits {
        match edit {
            case Remove(_) { count += 1 }
            case _ { }
        }
    }
    return count
}

fn unified(edits: [Edit]) -> string {
    var lines: [string] = []
    for edit in edits {
        match edit {
            case Keep(text) { lines.append(" {text}\n") }
            case Add(text) { lines.append("+{text}\n") }
            case Remove(text) { lines.append("-{text}\n") }
        }
    }
    return concat(lines)
}
