% Signals and images.

% The terms of b are a convolution. Those of a feed back, and so go row by row.
function y = filter(b, a, x)
if ~isvector(b) || ~isvector(a) || a(1) == 0
    error('filter takes two vectors of coefficients, and the second cannot start with 0.');
end
if size(x, 1) == 1 && size(x, 2) > 1
    y = filter(b, a, x.').';
    return
end
b = b / a(1);
a = reshape(a / a(1), 1, []);
n = size(x, 1);
y = causal(x, b(:));
if numel(a) > 1
    for row = 2:n
        count = min(numel(a), row) - 1;
        y(row, :) = y(row, :) - a(count+1:-1:2) * y(row-count:row-1, :);
    end
end
end
