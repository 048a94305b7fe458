// Fills the left and right margins of a torus, a cell to a thread.

@group(0) @binding(1) var<storage, read_write> cells: array<atomic<u32>>;

fn work(place: Place) {
    let number = thread_number(place);
    let y = number / (2u * MARGIN * PLANES);
    if y >= task.height {
        return;
    }
    let plane = number / (2u * MARGIN) % PLANES;
    let depth = number % (2u * MARGIN);
    let x = select(depth + task.width, depth, depth < MARGIN);
    let seen = (x + task.width - MARGIN % task.width) % task.width;
    let source = locate(MARGIN + seen, MARGIN + y, plane);
    let copy = locate(x, MARGIN + y, plane);
    if ((atomicLoad(&cells[source.x]) >> source.y) & 1u) == 1u {
        atomicOr(&cells[copy.x], 1u << copy.y);
    } else {
        atomicAnd(&cells[copy.x], ~(1u << copy.y));
    }
}
