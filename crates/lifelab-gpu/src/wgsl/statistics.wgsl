// Counts, bounds and hashes the cells, a brick to a thread. Only the first `a` planes are counted.

@group(0) @binding(1) var<storage, read> cells: array<vec4<u32>>;

// The population's low and high word, two hashes, the complements of the least x and y, and their ends.
@group(0) @binding(2) var<storage, read_write> totals: array<atomic<u32>, 8>;
var<workgroup> subtotals: array<atomic<u32>, 8>;

fn scramble(value: vec4<u32>) -> vec4<u32> {
    let once = (value ^ (value >> vec4(16u))) * 0x7feb352du;
    let twice = (once ^ (once >> vec4(15u))) * 0x846ca68bu;
    return twice ^ (twice >> vec4(16u));
}

fn work(place: Place) {
    let number = thread_number(place);
    let column = number / task.bricks;
    let brick = number % task.bricks;
    var population = vec4(0u);
    var hashes = array(vec4(0u), vec4(0u));
    var firsts = vec2(0xffffffffu);
    var ends = vec2(0u);
    for (var half = 0u; half < 2u && column < task.columns; half++) {
        let words = 4u * half + vec4(0u, 1u, 2u, 3u);
        var inside = vec4(OWN_BITS);
        for (var word = 0u; word < 4u; word++) {
            inside[word] &= bits_inside(column, words[word]);
        }
        var seen = vec4(0u);
        for (var row = 0u; row < ROWS; row++) {
            let y = brick * ROWS + row - MARGIN;
            var counted = vec4(0u);
            for (var plane = 0u; plane < PLANES && y < task.height; plane++) {
                let bits = cells[brick_start(column, brick, task.bricks) + 8u * ((plane * ROWS + row) * 2u + half)] & inside;
                counted |= select(vec4(0u), bits, plane < task.a);
                // Each place has its own odd multiplier, so that empty words add nothing.
                let key = scramble(((column * PLANES + plane) * 8u + words) * 0x9e3779b9u + (task.top + y) * 0xc2b2ae35u);
                let hash = scramble(bits * (key | vec4(1u)));
                hashes[0] += hash;
                hashes[1] += (hash ^ (hash >> vec4(13u))) * ((key << vec4(1u)) + 2u * (task.top + y) + 1u);
            }
            population += countOneBits(counted);
            seen |= counted;
            if any(counted != vec4(0u)) {
                firsts.y = min(firsts.y, task.top + y);
                ends.y = max(ends.y, task.top + y + 1u);
            }
        }
        for (var word = 0u; word < 4u; word++) {
            if seen[word] != 0u {
                let x = column * OWN_CELLS + words[word] - 2u * MARGIN;
                firsts.x = min(firsts.x, x + 8u * firstTrailingBit(seen[word]));
                ends.x = max(ends.x, x + 8u * firstLeadingBit(seen[word]) + 1u);
            }
        }
    }
    atomicAdd(&subtotals[0], dot(population, vec4(1u)));
    atomicAdd(&subtotals[2], dot(hashes[0], vec4(1u)));
    atomicAdd(&subtotals[3], dot(hashes[1], vec4(1u)));
    atomicMax(&subtotals[4], ~firsts.x);
    atomicMax(&subtotals[5], ~firsts.y);
    atomicMax(&subtotals[6], ends.x);
    atomicMax(&subtotals[7], ends.y);
    workgroupBarrier();
    if place.thread < 8u {
        let subtotal = atomicLoad(&subtotals[place.thread]);
        if place.thread >= 4u {
            atomicMax(&totals[place.thread], subtotal);
        } else if atomicAdd(&totals[place.thread], subtotal) > ~subtotal && place.thread == 0u {
            atomicAdd(&totals[1], 1u);
        }
    }
}
