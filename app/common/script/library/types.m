% Classes and their limits.

function y = isa(x, name)
own = class(x);
is_float = strcmp(own, 'double') || strcmp(own, 'single');
y = strcmp(own, name) || (strcmp(name, 'float') && is_float) || ...
    (strcmp(name, 'numeric') && (is_float || strcmp(own, 'int32'))) || ...
    (strcmp(name, 'gpuArray') && isgpuarray(x));
end

function y = islogical(x)
y = isa(x, 'logical');
end

function y = isnumeric(x)
y = isa(x, 'numeric');
end

function y = isfloat(x)
y = isa(x, 'float');
end

function y = isinteger(x)
y = isa(x, 'int32');
end

function y = ischar(x)
y = isa(x, 'char');
end

% Every matrix is on the job's device.
function y = isgpuarray(x)
y = isnumeric(x) || islogical(x);
end

function y = existsOnGPU(x)
y = isgpuarray(x);
end

function y = underlyingType(x)
y = class(x);
end

function y = classUnderlying(x)
y = class(x);
end

function y = realmax(name)
y = 1.7976931348623157e308;
if nargin > 0 && strcmp(name, 'single')
    y = single(3.4028234663852886e38);
end
end

function y = realmin(name)
y = 2.2250738585072014e-308;
if nargin > 0 && strcmp(name, 'single')
    y = single(1.1754943508222875e-38);
end
end

function y = intmax(name)
if nargin > 0 && ~strcmp(name, 'int32')
    error('The only class of integers is ''int32''.');
end
y = int32(2147483647);
end

function y = intmin(name)
if nargin < 1
    name = 'int32';
end
y = -intmax(name) - 1;
end
