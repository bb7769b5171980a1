% Reductions and statistics.

function y = nnz(x)
y = sum(double(logical(x)), 'all');
end

function y = any(x, dimension)
if ~islogical(x)
    x = abs(x) > 0; % NaN does not count
end
if nargin < 2
    y = sum(x) > 0;
else
    y = sum(x, dimension) > 0;
end
end

function y = all(x, dimension)
if nargin < 2
    y = sum(~x) == 0;
else
    y = sum(~x, dimension) == 0;
end
end

function y = rms(x, dimension)
if nargin < 2
    y = sqrt(mean(abs(x) .^ 2));
else
    y = sqrt(mean(abs(x) .^ 2, dimension));
end
end
