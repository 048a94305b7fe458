// Fills the top and bottom margins, a word to a thread. The band above has the height `a` and `b` bricks, and
// the band below `c` and `d`. Either may be this band itself.

@group(0) @binding(1) var<storage, read_write> cells: array<u32>;
@group(0) @binding(2) var<storage, read_write> above: array<u32>;
@group(0) @binding(3) var<storage, read_write> below: array<u32>;

fn work(place: Place) {
    let number = thread_number(place);
    let column = number / (8u * 2u * MARGIN * PLANES);
    if column >= task.columns {
        return;
    }
    let word = number % 8u;
    let depth = number / 8u % (2u * MARGIN);
    let plane = number / (8u * 2u * MARGIN) % PLANES;
    if depth < MARGIN {
        let seen = MARGIN + (depth + task.a - MARGIN % task.a) % task.a;
        cells[word_index(column, depth, plane, word, task.bricks)] = above[word_index(column, seen, plane, word, task.b)];
    } else {
        let seen = MARGIN + (depth - MARGIN) % task.c;
        cells[word_index(column, task.height + depth, plane, word, task.bricks)] =
            below[word_index(column, seen, plane, word, task.d)];
    }
}
