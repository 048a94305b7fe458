// Sets rows from blocks, a word to a thread.

fn work(place: Place) {
    let number = thread_number(place);
    let word = number % 8u;
    let y = number / 8u % task.b;
    let plane = number / 8u / task.b % PLANES;
    let column = number / 8u / task.b / PLANES;
    if column >= task.columns {
        return;
    }
    var bits = 0u;
    for (var bit = 2u; bit < 30u; bit++) {
        let x = column * OWN_CELLS + 8u * bit + word - 2u * MARGIN;
        if x < task.width {
            let block = y / 64u * blocks_across() + x / 64u;
            bits |= ((blocks[((block * PLANES + plane) * 64u + y % 64u) * 2u + x / 32u % 2u] >> (x % 32u)) & 1u) << bit;
        }
    }
    cells[word_index(column, MARGIN + task.a + y, plane, word, task.bricks)] = bits;
}
