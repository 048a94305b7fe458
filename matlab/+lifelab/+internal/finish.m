function value = finish(reply, functions, time_limit)
% The value of a reply, once its work is done. The library does long work in a thread of its own, and this loop waits for
% it, so Ctrl-C and an error in a user's function work as they do anywhere else.

if ~isstruct(reply)
    value = reply;
    return
end
if isfield(reply, 'job')
    job = reply.job;
    cancel = onCleanup(@() give_up(job));
end
while isfield(reply, 'job')
    answer = {};
    if isfield(reply, 'method')
        answer = run_function(functions{reply.method}, reply.cells, reply.generations, time_limit);
    end
    reply = lifelab.internal.native('wait', 'job', job, answer{:});
end
if isfield(reply, 'error')
    error(['lifelab:' reply.kind], '%s', reply.error);
end
for index = 1:numel(reply.warnings)
    warning('lifelab:notice', '%s', reply.warnings{index});
end
value = reply.value;
end

function give_up(job)
[~] = lifelab.internal.native('cancel', 'job', job);
end

function answer = run_function(step, cells, generations, time_limit)
% A function cannot be stopped from outside, so the limit on time is looked at between its calls.
try
    clock = tic;
    for generation = 1:generations
        cells = step(cells);
        if toc(clock) > time_limit
            answer = {'stopped', sprintf('It had not ended after the time limit of %g s.', time_limit)};
            return
        end
    end
    seconds = toc(clock);
catch problem
    answer = {'crashed', ['It stopped with an error: ' problem.message]};
    return
end
if ~(isnumeric(cells) || islogical(cells)) || ~isreal(cells) || ~ismatrix(cells)
    cells = [];
end
answer = {'cells', full(cells), 'seconds', seconds};
end
