function [value, rest] = option(given, name, default)
% The value of one option among names and values, and the arguments without it.

value = default;
rest = given;
is_it = @(item) (ischar(item) || isa(item, 'string')) && strcmpi(strrep(item, '_', ''), strrep(name, '_', ''));
at = find(cellfun(is_it, given(1:end - 1)), 1, 'last');
if ~isempty(at)
    value = given{at + 1};
    rest(at:at + 1) = [];
end
end
