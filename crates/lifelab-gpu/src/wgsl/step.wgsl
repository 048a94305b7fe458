// Takes `a` generations, the first of them odd if `b`. The parts in capitals are printed for each rule.

@group(0) @binding(1) var<storage, read> before: array<vec4<u32>>;
@group(0) @binding(2) var<storage, read_write> after: array<vec4<u32>>;

// Each thread's top and bottom row, in two halves. There are two banks, used in turn, so that one barrier a
// generation is enough.
var<workgroup> edges: array<vec4<u32>, 8u * THREADS>;

// The bricks at each end of a stack that are only its margin.
const SPARE = MARGIN / ROWS;

// A quad with the nearest cells of the bricks on either side.
fn gather(starts: vec3<u32>, quad: u32) -> vec4<u32> {
    let at = starts + 8u * quad;
    let sides = ((before[at.x] >> vec4(28u)) & vec4(3u)) | ((before[at.z] << vec4(28u)) & vec4(~3u));
    return (before[at.y] & vec4(OWN_BITS)) | (sides & vec4(~OWN_BITS));
}

fn quad_inside(column: u32, half: u32) -> vec4<u32> {
    let word = 4u * half;
    return vec4(
        bits_inside(column, word),
        bits_inside(column, word + 1u),
        bits_inside(column, word + 2u),
        bits_inside(column, word + 3u),
    );
}

// All ones if a row, counted from the top of the grid, is in it. Those above have wrapped round.
fn row_inside(y: u32) -> vec4<u32> {
    return vec4(select(0u, 0xffffffffu, y < task.grid_height));
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
) {
    let number = workgroup_number(group, groups);
    let column = number % task.columns;
    let first = number / task.columns * (THREADS - 2u * SPARE);
    let brick = first + thread;
    let start = brick_start(column, min(brick, task.bricks - 1u), task.bricks);
    let stride = task.bricks * QUADS;
    let starts = vec3(start - select(stride, 0u, column == 0u), start, start + select(stride, 0u, column + 1u == task.columns));
    let above = max(thread, 1u) - 1u;
    let below = min(thread + 1u, THREADS - 1u);
    let y = task.top + brick * ROWS - MARGIN;
    let meets_dead_edge = !WRAPS && (column == 0u || (column + 1u) * OWN_CELLS > task.width
        || task.top + first == 0u || task.top + (first + THREADS) * ROWS > task.grid_height);
    var bank = 0u;

    LOAD
    for (var generation = 0u; generation < task.a; generation++) {
        GENERATION
    }
    if thread >= SPARE && thread < THREADS - SPARE && brick < task.bricks {
        STORE
    }
    finish(number, thread);
}
