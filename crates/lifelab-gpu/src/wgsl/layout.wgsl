// What every shader starts with, after the constants THREADS, COUNTERS, ROWS (of a brick) and PLANES.
//
// A band is stored with a margin of 16 cells all round, which positions here include. A row of a brick is eight
// words, with its cell x in bit x / 8 of word x % 8. The two lowest and highest bits are left for the cells of
// the bricks on either side, so a brick has 224 cells of its own.

const MARGIN = 16u;
const OWN_CELLS = 224u;
const OWN_BITS = 0x3ffffffcu;

// The vectors of four words in a brick.
const QUADS = PLANES * ROWS * 2u;

struct Task {
    width: u32,
    columns: u32,
    // The band's first row in the grid, its height, and the number of bricks down it.
    top: u32,
    height: u32,
    bricks: u32,
    grid_height: u32,
    // Each shader says what these are.
    a: u32,
    b: u32,
    c: u32,
    d: u32,
    e: u32,
    // Always 1. It comes last, so that a task which did not arrive whole counts for nothing.
    seal: u32,
}

@group(0) @binding(0) var<uniform> task: Task;

// What the GPU has done so far: see queue.rs. Workgroups share several counters, so that few wait for one.
struct Proof {
    checksum: atomic<u32>,
    workgroups: array<atomic<u32>, COUNTERS>,
}

@group(0) @binding(7) var<storage, read_write> proof: Proof;

// Counts a workgroup, once all of its threads have come here.
fn finish(workgroup: u32, thread: u32) {
    workgroupBarrier();
    if thread == 0u {
        atomicAdd(&proof.workgroups[workgroup % COUNTERS], task.seal);
    }
}

struct Place {
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
}

fn workgroup_number(group: vec3<u32>, groups: vec3<u32>) -> u32 {
    return group.y * groups.x + group.x;
}

fn thread_number(place: Place) -> u32 {
    return workgroup_number(place.group, place.groups) * THREADS + place.thread;
}

// A brick's first quad. The rest follow in steps of eight: eight bricks are interleaved, so that neighbouring
// threads read neighbouring memory.
fn brick_start(column: u32, brick: u32, bricks: u32) -> u32 {
    return (column * bricks + (brick & ~7u)) * QUADS + (brick & 7u);
}

fn word_index(column: u32, y: u32, plane: u32, word: u32, bricks: u32) -> u32 {
    let quad = (plane * ROWS + y % ROWS) * 2u + word / 4u;
    return (brick_start(column, y / ROWS, bricks) + 8u * quad) * 4u + word % 4u;
}

// The word of a cell, and its bit.
fn locate(x: u32, y: u32, plane: u32) -> vec2<u32> {
    return vec2(word_index(x / OWN_CELLS, y, plane, x % 8u, task.bricks), x % OWN_CELLS / 8u + 2u);
}

// The bits of a word whose positions lie before `x`.
fn bits_before(column: u32, word: u32, x: u32) -> u32 {
    let count = (i32(x + MARGIN + 7u) - i32(column * OWN_CELLS + word)) >> 3u;
    return select((1u << u32(clamp(count, 0, 31))) - 1u, 0xffffffffu, count > 31);
}

// The bits of a word that are cells of the grid.
fn bits_inside(column: u32, word: u32) -> u32 {
    return bits_before(column, word, MARGIN + task.width) & ~bits_before(column, word, MARGIN);
}
