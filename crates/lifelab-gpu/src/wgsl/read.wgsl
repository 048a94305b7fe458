// Makes blocks from rows, half a block's row to a thread.

fn work(place: Place) {
    let number = thread_number(place);
    let block = number / (128u * PLANES);
    if block >= blocks_across() * ((task.b + 63u) / 64u) {
        return;
    }
    let left = block % blocks_across() * 64u + number % 2u * 32u;
    let y = block / blocks_across() * 64u + number / 2u % 64u;
    var bits = 0u;
    for (var x = left; x < min(left + 32u, task.width) && y < task.b; x++) {
        let cell = locate(MARGIN + x, MARGIN + task.a + y, number / 128u % PLANES);
        bits |= ((cells[cell.x] >> cell.y) & 1u) << (x - left);
    }
    blocks[number] = bits;
}
