% The third dimension.

function n = ndims(x)
n = 2 + (size(x, 3) ~= 1);
end

function x = squeeze(x)
[rows, cols, pages] = size(x);
if pages ~= 1 && rows == 1 && cols == 1
    x = x(:);
elseif pages ~= 1 && rows == 1
    x = permute(x, [2 3 1]);
elseif pages ~= 1 && cols == 1
    x = permute(x, [1 3 2]);
end
end

function x = ipermute(x, order)
back = [];
for k = 1:numel(order)
    for place = 1:numel(order)
        if order(place) == k
            back = [back place];
        end
    end
end
x = permute(x, back);
end

function x = pagetranspose(x)
x = permute(x, [2 1 3]);
end

function x = pagectranspose(x)
x = conj(pagetranspose(x));
end

function x = fftn(x)
x = fft2(x);
if ndims(x) > 2
    x = fft(x, [], 3);
end
end

function x = ifftn(x)
if ndims(x) > 2
    x = ifft(x, [], 3);
end
x = ifft2(x);
end
